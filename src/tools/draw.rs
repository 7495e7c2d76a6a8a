//! `draw_table` and `draw_chart`.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Effect, Outcome, Output, Place, Spec, Tool, as_text, parse, string};
use crate::{
    chat::{Permissions, Picture},
    drawing::{Chart, DrawError, Table},
};

const ATTACHED: &str = "The picture will be attached to your reply.";

pub struct DrawTable;

pub struct DrawChart;

#[async_trait]
impl Tool for DrawTable {
    fn spec(&self) -> Spec {
        let properties =
            json!({"title": string(), "columns": list(string()), "rows": list(list(string()))});
        Spec::new(
            "draw_table",
            "Attaches a table to your reply. Discord cannot show Markdown tables.",
            &["columns", "rows"],
            properties,
        )
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        let table = Table {
            title: as_text(&input["title"]).unwrap_or_default(),
            columns: texts(&input["columns"])?,
            rows: parse::<Vec<Value>>(&input["rows"])?
                .iter()
                .map(texts)
                .collect::<Result<_, _>>()?,
        };
        table.check().map_err(|error| error.to_string())?;
        let picture =
            if may_attach(place).is_ok() { Some(table.clone().png().await) } else { None };
        match picture {
            Some(Ok(png)) => {
                Ok(Output::from(ATTACHED).with(Effect::Attach(Picture::new("table.png", &png))))
            }
            None | Some(Err(DrawError::NoFont(_))) => {
                Ok(Output::from("The table will follow your reply, as text.")
                    .with(Effect::Append(table.as_text())))
            }
            Some(Err(error)) => Err(error.to_string()),
        }
    }
}

#[async_trait]
impl Tool for DrawChart {
    fn spec(&self) -> Spec {
        let series = json!({"type": "object", "properties": {"name": string(), "values": list(json!({"type": "number"}))}});
        let properties = json!({"kind": {"enum": ["bar", "line", "pie"]}, "title": string(), "labels": list(string()), "series": list(series)});
        Spec::new(
            "draw_chart",
            "Attaches a chart to your reply. Each series has one value per label.",
            &["kind", "labels", "series"],
            properties,
        )
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        may_attach(place)?;
        let chart = Chart {
            kind: parse(&input["kind"])?,
            title: as_text(&input["title"]).unwrap_or_default(),
            labels: texts(&input["labels"])?,
            series: parse(&input["series"])?,
        };
        let png = chart.png().await.map_err(|error| error.to_string())?;
        Ok(Output::from(ATTACHED).with(Effect::Attach(Picture::new("chart.png", &png))))
    }
}

pub fn may_attach(place: &Place) -> Result<(), String> {
    let may = place.takes_posts && place.server.bot_may(place.channel, Permissions::ATTACH_FILES);
    if may { Ok(()) } else { Err("You may not attach pictures here.".to_owned()) }
}

fn texts(list: &Value) -> Result<Vec<String>, String> {
    Ok(parse::<Vec<Value>>(list)?.iter().map(|cell| as_text(cell).unwrap_or_default()).collect())
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}
