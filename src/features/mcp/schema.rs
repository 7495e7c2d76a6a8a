//! Rewrites a tool's input schema as plain JSON Schema 2020-12, the only kind that the API takes.
//!
//! What is dropped only loosens the schema, and the server still checks its input.

use serde_json::{Map, Value, json};

const TYPES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];
const COMBINATIONS: [&str; 3] = ["oneOf", "anyOf", "allOf"];

/// The API refuses a combination at the top, so the fields of its branches are merged.
pub fn of_input(schema: &Value) -> Value {
    let mut top = Some(plain(schema)).filter(Value::is_object).unwrap_or(json!({}));
    for keyword in COMBINATIONS {
        let branches = top.as_object_mut().and_then(|top| top.shift_remove(keyword));
        let branches = branches.iter().filter_map(Value::as_array).flatten();
        for (name, field) in branches.filter_map(|it| it["properties"].as_object()).flatten() {
            if top["properties"][name].is_null() {
                top["properties"][name] = field.clone();
            }
        }
    }
    top["type"] = "object".into();
    top
}

fn plain(schema: &Value) -> Value {
    match schema {
        Value::Object(keywords) => {
            keywords.iter().filter_map(|(name, value)| keyword(name, value)).collect()
        }
        Value::Bool(_) => schema.clone(),
        _ => json!({}),
    }
}

/// `None` for a keyword that is not standard, or whose value has the wrong type.
fn keyword<'a>(name: &'a str, value: &Value) -> Option<(&'a str, Value)> {
    let only_if = |is_valid: bool| is_valid.then(|| value.clone());
    let each = || Some(value.as_array().filter(|it| !it.is_empty())?.iter().map(plain).collect());
    let is_type = |it: &Value| it.as_str().is_some_and(|name| TYPES.contains(&name));
    let kept = match name {
        // A tuple, as earlier drafts write it.
        "items" if value.is_array() => return Some(("prefixItems", each()?)),
        "items" | "additionalProperties" | "propertyNames" | "contains" => plain(value),
        "prefixItems" | "oneOf" | "anyOf" | "allOf" => each()?,
        "properties" | "patternProperties" | "$defs" | "definitions" => {
            let fields = value.as_object()?.iter().map(|(name, it)| (name.clone(), plain(it)));
            fields.collect::<Map<_, _>>().into()
        }
        "type" => only_if(is_type(value)).or_else(|| distinct(value, is_type))?,
        "required" => distinct(value, Value::is_string)?,
        "title" | "description" | "format" | "pattern" | "$ref" => only_if(value.is_string())?,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
            only_if(value.is_number())?
        }
        "minLength" | "maxLength" | "minItems" | "maxItems" => only_if(value.is_u64())?,
        "uniqueItems" => only_if(value.is_boolean())?,
        "enum" | "examples" => only_if(value.is_array())?,
        "const" | "default" => value.clone(),
        _ => return None,
    };
    Some((name, kept))
}

fn distinct(list: &Value, is_valid: impl Fn(&Value) -> bool) -> Option<Value> {
    let mut kept = Vec::new();
    for item in list.as_array()? {
        if is_valid(item) && !kept.contains(item) {
            kept.push(item.clone());
        }
    }
    (!kept.is_empty()).then(|| kept.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_standard_schema_is_left_as_it_is() {
        let schema = json!({"type": "object", "required": ["type"], "additionalProperties": false,
            "properties": {"type": {"enum": ["a"], "default": "a"}, "n": {"$ref": "#/$defs/n"}},
            "$defs": {"n": {"type": ["integer", "null"], "exclusiveMinimum": 0}}});
        assert_eq!(of_input(&schema), schema);
    }

    #[test]
    fn older_drafts_and_extensions_are_mended_at_any_depth() {
        for (given, mended) in [
            (json!({"items": [{"type": "any"}]}), json!({"prefixItems": [{}]})),
            (json!({"minimum": 0, "exclusiveMinimum": true}), json!({"minimum": 0})),
            (json!({"required": true, "nullable": true, "x-order": 1}), json!({})),
            (json!({"type": ["string", "string", "file"]}), json!({"type": ["string"]})),
            (json!("string"), json!({})),
        ] {
            let nested = |it| json!({"type": "object", "properties": {"a": {"anyOf": [it]}}});
            assert_eq!(of_input(&nested(given)), nested(mended));
        }
    }

    #[test]
    fn a_choice_at_the_top_keeps_the_fields_of_its_branches() {
        let choice = json!({"anyOf": [{"properties": {"a": {}}}, {"properties": {"b": {}}}]});
        assert_eq!(of_input(&choice), json!({"type": "object", "properties": {"a": {}, "b": {}}}));
    }
}
