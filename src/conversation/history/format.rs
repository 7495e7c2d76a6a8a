//! The history file: the Python bot's three formats are read, and its newest is written.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Entry, History, Line, Part, push, text_of};
use crate::{
    claude::without_reasoning,
    storage::{self, Document, FileError},
    util::MessageId,
};

const VERSION: u64 = 3;

#[derive(Serialize)]
struct File<'a> {
    version: u64,
    channels: BTreeMap<&'a str, Vec<Stored<'a>>>,
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "lowercase")]
enum Stored<'a> {
    User {
        lines: &'a [Line],
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        web: bool,
    },
    Assistant {
        content: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        ids: Vec<MessageId>,
        /// Our addition, for an answer of several messages: each one's count of ids and of lines.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        parts: Vec<(usize, usize)>,
    },
}

/// A file in an older format is copied under a dated name, and converted by the next save.
pub fn load(path: &Path) -> Result<(History, bool), FileError> {
    let (history, version) = storage::load(path, parse)?.unwrap_or((History::default(), VERSION));
    if version < VERSION {
        storage::back_up(path, &format!("v{version}"))?;
    }
    Ok((history, version < VERSION))
}

impl Document for History {
    fn encode(&self) -> serde_json::Result<Vec<u8>> {
        let channels = self
            .channels
            .iter()
            .map(|(id, entries)| (id.as_str(), entries.iter().map(stored).collect()));
        serde_json::to_vec_pretty(&File { version: VERSION, channels: channels.collect() })
    }
}

fn stored(entry: &Entry) -> Stored<'_> {
    match entry {
        Entry::User { lines, web } => Stored::User { lines, web: *web },
        Entry::Assistant(parts) => Stored::Assistant {
            content: text_of(parts),
            ids: parts.iter().flat_map(|part| part.ids.iter().copied()).collect(),
            parts: match parts.as_slice() {
                [_] => Vec::new(),
                several => several
                    .iter()
                    .map(|part| (part.ids.len(), part.text.split('\n').count()))
                    .collect(),
            },
        },
    }
}

pub fn parse(text: &str) -> anyhow::Result<(History, u64)> {
    let file: Value = serde_json::from_str(text)?;
    let top = file.as_object().context("it is not a JSON object")?;
    let (version, channels) = match top.get("version") {
        None if top.values().all(|channel| channel.get("messages").is_some()) => (1, &file),
        None => bail!("it has no version"),
        Some(version) => match version.as_u64() {
            Some(known @ 2..=VERSION) => (known, &file["channels"]),
            _ => bail!("format {version} is unknown, or comes from a newer version of the bot"),
        },
    };
    if !channels.is_null() && !channels.is_object() {
        bail!("its channels are not a JSON object");
    }
    let mut history = History::default();
    for (id, channel) in channels.as_object().into_iter().flatten() {
        let entries = history.channels.entry(id.clone()).or_default();
        let items = channel.get("messages").unwrap_or(channel).as_array();
        // One bad item costs that item only.
        items.into_iter().flatten().filter_map(entry).for_each(|entry| push(entries, entry));
    }
    Ok((history, version))
}

fn entry(item: &Value) -> Option<Entry> {
    match item["role"].as_str()? {
        "user" => {
            let mut lines = match item["lines"].as_array() {
                Some(lines) => {
                    lines.iter().filter_map(|line| Line::deserialize(line).ok()).collect()
                }
                None => vec![Line::note(plain_text(&item["content"]))],
            };
            lines.retain(|line| !line.is_blank());
            Some(Entry::User { lines, web: item["web"] == true })
        }
        "assistant" => {
            let text = plain_text(&item["content"]);
            let ids = Vec::deserialize(&item["ids"]).unwrap_or_default();
            let parts = parts(&text, &ids, &item["parts"]);
            Some(Entry::Assistant(
                parts.unwrap_or_else(|| {
                    vec![Part { ids, text: without_reasoning(&text).to_owned() }]
                }),
            ))
        }
        _ => None,
    }
}

/// `None` unless the counts match the text and the ids, which someone may have edited by hand.
fn parts(text: &str, ids: &[MessageId], counts: &Value) -> Option<Vec<Part>> {
    let lines: Vec<&str> = text.split('\n').collect();
    let (mut lines, mut ids) = (lines.as_slice(), ids);
    let mut parts = Vec::new();
    for (id_count, line_count) in Vec::<(usize, usize)>::deserialize(counts).ok()? {
        let text = lines.split_off(..line_count)?.join("\n");
        parts.push(Part { ids: ids.split_off(..id_count)?.to_vec(), text });
    }
    (lines.is_empty() && ids.is_empty()).then_some(parts)
}

/// The first format allowed a list of blocks.
fn plain_text(content: &Value) -> String {
    let Some(blocks) = content.as_array() else {
        return content.as_str().unwrap_or_default().to_owned();
    };
    let texts = blocks.iter().filter_map(|block| match block["type"].as_str()? {
        "image" | "image_url" => Some("[image]"),
        _ => block["text"].as_str(),
    });
    texts.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    fn rewritten(file: &Value) -> Value {
        serde_json::from_slice(&parse(&file.to_string()).unwrap().0.encode().unwrap()).unwrap()
    }

    #[test]
    fn the_newest_format_comes_back_whole_with_unknown_keys_and_other_channels() {
        let file = json!({"version": 3, "channels": {"7": [], "21": [
            {"role": "user", "web": true, "lines": [
                {"content": "[une note]"},
                {"id": 1570483837337731083_u64, "date": "12/11/2026 18:02", "author": "Bob", "reply_to": 5,
                 "reply": "citation", "content": "salut", "attachments": ["[x]"], "edited": true, "extra": 1},
                {"id": 6, "date": "d", "author": "a", "deleted": true},
                {"id": 7, "date": "d", "author": "a", "forward": "transfert"}]},
            {"role": "assistant", "content": "un\ndeux\ntrois", "ids": [8, 9], "parts": [[1, 2], [1, 1]]}]}});
        assert_eq!(rewritten(&file), file);
    }

    #[test]
    fn the_two_older_formats_become_notes_and_lose_leaked_reasoning() {
        let items = json!([
            {"role": "user", "content": [{"type": "text", "text": "une plante"}, {"type": "image_url"}]},
            {"role": "user", "content": "alors ?"},
            {"role": "system", "content": "dropped"},
            {"role": "assistant", "content": " "},
            {"role": "assistant", "content": "<think>hm</think>Un pilea.", "ids": "bad"}]);
        let expected = json!({"version": 3, "channels": {"21": [
            {"role": "user", "lines": [{"content": "une plante [image]"}, {"content": "alors ?"}]},
            {"role": "assistant", "content": "Un pilea."}]}});
        assert_eq!(rewritten(&json!({"21": {"messages": items}})), expected);
        assert_eq!(rewritten(&json!({"version": 2, "channels": {"21": items}})), expected);
    }

    #[test]
    fn an_old_file_is_copied_and_a_bad_one_is_set_aside() {
        let cases: [(&[u8], &str); 5] = [
            (br#"{"version": 2, "channels": null}"#, ".v2-"),
            (b"[]", ".corrompu-"),
            (br#"{"version": 3, "channels": []}"#, ".corrompu-"),
            (br#"{"version": 4, "channels": {}}"#, ".corrompu-"),
            (b"{\"version\": 3, \"x\": \"\xe9\"}", ".corrompu-"),
        ];
        for (bytes, label) in cases {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("history.json");
            fs::write(&path, bytes).unwrap();
            assert!(load(&path).unwrap().0.channels.is_empty());
            let mut names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
            let kept = names.find(|name| name.to_str().unwrap().contains(label)).unwrap();
            assert_eq!(fs::read(kept).unwrap(), bytes);
        }
    }
}
