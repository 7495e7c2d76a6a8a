//! Reading the input of a tool call. Each error is a sentence for the model.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub fn parse<T: DeserializeOwned>(input: &Value) -> Result<T, String> {
    T::deserialize(input).map_err(|error| format!("The input is not valid: {error}."))
}

/// Models give ids and cells as numbers too.
pub fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    }
}

/// A required text of `longest` characters at most.
pub fn required_text(input: &Value, field: &str, longest: usize) -> Result<String, String> {
    let text = input[field]
        .as_str()
        .map(str::trim)
        .filter(|text| (1..=longest).contains(&text.chars().count()));
    text.map(str::to_owned)
        .ok_or_else(|| format!("`{field}` must be a text of 1 to {longest} characters."))
}

pub fn string_schema() -> Value {
    json!({"type": "string"})
}
