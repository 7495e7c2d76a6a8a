//! A server's tools, in a form that the model's API takes: one bad one would fail every request.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{chat::quoting::escape, config::McpServer, tools::Spec, values::text::shorten};

const MOST_TOOLS: usize = 64;
const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1500;
const LARGEST_SCHEMA: usize = 20_000;
const CALLS: usize = 15;

pub struct Offer {
    /// As the server knows it.
    pub name: String,
    pub spec: Spec,
    pub is_read_only: bool,
}

/// Sorted by name, whatever order the server gave.
pub fn all(server: &str, settings: &McpServer, listed: &[Value]) -> Vec<Offer> {
    let is_wanted =
        |offer: &Offer| settings.tools.as_ref().is_none_or(|names| names.contains(&offer.name));
    let mut offers: Vec<_> =
        listed.iter().filter_map(|tool| offer(server, tool)).filter(is_wanted).collect();
    offers.sort_by(|a, b| a.name.cmp(&b.name));
    offers.dedup_by(|a, b| a.name == b.name);
    offers.truncate(MOST_TOOLS);
    offers
}

fn offer(server: &str, tool: &Value) -> Option<Offer> {
    let (name, mut schema) =
        (tool["name"].as_str()?, tool["inputSchema"].as_object().cloned().unwrap_or_default());
    // The API refuses these at the top. The server still checks its input.
    schema.retain(|key, _| !["oneOf", "anyOf", "allOf", "$schema"].contains(&key.as_str()));
    schema.insert("type".to_owned(), "object".into());
    let is_plain = |key: &String| {
        (1..=LONGEST_NAME).contains(&key.len()) && key.chars().all(|c| is_allowed(c) || c == '.')
    };
    let schema = Value::Object(schema);
    if !schema["properties"].as_object().is_none_or(|fields| fields.keys().all(is_plain))
        || schema.to_string().len() > LARGEST_SCHEMA
    {
        return None;
    }
    let description =
        escape(&shorten(tool["description"].as_str().unwrap_or(name), LONGEST_DESCRIPTION));
    Some(Offer {
        name: name.to_owned(),
        spec: Spec {
            schema,
            ..Spec::new(&qualified(server, name), &description, &[], json!({})).calls(CALLS)
        },
        is_read_only: tool["annotations"]["readOnlyHint"] == true,
    })
}

/// `server__tool`. A name that had to be changed, or could be read two ways, ends with a hash.
fn qualified(server: &str, tool: &str) -> String {
    let name = format!("{server}__{tool}");
    if name.len() <= LONGEST_NAME
        && name.chars().all(is_allowed)
        && name.find("__") == name.rfind("__")
    {
        return name;
    }
    let plain = name.chars().map(|c| if is_allowed(c) { c } else { '_' }).take(LONGEST_NAME - 10);
    let hash = format!("{:x}", Sha256::digest(json!([server, tool]).to_string()));
    plain.chain("__".chars()).chain(hash.chars().take(8)).collect()
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn names_are_valid_and_distinct() {
        let long = "x".repeat(80);
        let pairs = [
            ("a", "b.c"),
            ("a", "b/c"),
            ("a", "b_c"),
            ("a__b", "c"),
            ("a", "b__c"),
            ("a_", "b"),
            ("a", "_b"),
            ("météo", "b"),
            (&long, "1"),
            (&long, "2"),
        ];
        let names: BTreeSet<_> =
            pairs.iter().map(|(server, tool)| qualified(server, tool)).collect();
        assert!(names.len() == pairs.len() && names.contains("a__b_c"));
        assert!(names.iter().all(|name| name.len() <= 64 && name.chars().all(is_allowed)));
    }

    #[test]
    fn tools_are_sorted_and_a_schema_that_the_api_would_refuse_is_mended_or_left_out() {
        let listed = [
            json!({"name": "z", "inputSchema": {"anyOf": []}}),
            json!({"name": "m", "inputSchema": {"properties": {"a b": {}}}}),
            json!({"name": "a"}),
        ];
        let offers: Vec<_> = all("s", &McpServer::default(), &listed)
            .into_iter()
            .map(|it| (it.name, it.spec.schema))
            .collect();
        assert_eq!(offers, ["a", "z"].map(|name| (name.to_owned(), json!({"type": "object"}))));
    }
}
