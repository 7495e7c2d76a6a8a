//! One answer: the model and its tools, back and forth, until there are words.
//!
//! A turn knows no queue and no chat. Its prompt is frozen: blocks are only ever appended, because
//! the signatures of the model's thinking cover everything before them.

use tracing::warn;

use super::layout;
use crate::{
    chat::quoting,
    claude::{
        self, Block, Model, Request, Response, Role, StopReason, opens_with_reasoning,
        without_reasoning,
    },
    spending::Payer,
    tools::Toolbox,
};

const MAX_PAUSES: usize = 3;
const CUT_SHORT_MARK: &str = " […]";
const ASK_FOR_WORDS: &str = "Nothing has been posted yet. Write your reply now.";

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub text: String,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NoAnswer {
    #[error(transparent)]
    Call(#[from] claude::Error),
    #[error("the model refused to answer")]
    Refusal,
    #[error("MAX_TOKENS was reached before any text")]
    OutOfTokens,
    #[error("the model wrote nothing")]
    Empty,
}

pub async fn run(
    model: &dyn Model,
    mut request: Request,
    mut tools: Toolbox,
    payer: &Payer,
) -> Result<Answer, NoAnswer> {
    request.tools = tools.definitions();
    // Words written ahead of a tool call are used only if none come after it.
    let mut earlier_words = String::new();
    let (mut pauses, mut insisted) = (0, false);
    loop {
        let response = model.respond(&request, payer).await?;
        let words = words_of(&response);
        let calls_tools = response.tool_calls().next().is_some();
        match response.stop {
            StopReason::Refusal => return Err(NoAnswer::Refusal),
            StopReason::SchemaEnforcementFailed => return Err(NoAnswer::Empty),
            StopReason::MaxTokens => {
                warn!(
                    "MAX_TOKENS cut the answer short{}",
                    if calls_tools { "; its tool call was not run" } else { "" }
                );
                let words = [words, earlier_words].into_iter().find(|words| !words.is_empty());
                return Ok(Answer {
                    text: layout::with_remark(&words.ok_or(NoAnswer::OutOfTokens)?, CUT_SHORT_MARK),
                });
            }
            StopReason::PauseTurn if pauses < MAX_PAUSES => {
                pauses += 1;
                request.push(Role::Assistant, response.content.into_iter().map(Block::replayed));
            }
            // Some local servers call tools even when told not to, hence the second condition.
            StopReason::ToolUse if calls_tools && !tools.is_spent() => {
                let mut results = Vec::new();
                for call in response.tool_calls() {
                    results.push(tools.run(call).await);
                }
                request.push(Role::Assistant, response.content.into_iter().map(Block::replayed));
                request.push(Role::User, results);
                if tools.is_spent() {
                    request.forbid_tools();
                }
                if !words.is_empty() {
                    earlier_words = words;
                }
            }
            _ if !words.is_empty() => return Ok(Answer { text: words }),
            _ if !earlier_words.is_empty() => return Ok(Answer { text: earlier_words }),
            StopReason::EndTurn if !insisted => {
                insisted = true;
                request.push(Role::User, [Block::text(quoting::note(ASK_FOR_WORDS))]);
            }
            _ => return Err(NoAnswer::Empty),
        }
    }
}

/// Citations cut a sentence into several blocks, so they are joined with nothing in between.
fn words_of(response: &Response) -> String {
    let texts = response.content.iter().filter(|block| block["type"] == "text");
    let written: String = texts.filter_map(|block| block["text"].as_str()).collect();
    let words = without_reasoning(&written);
    if words != written.trim() {
        warn!("the model wrote its reasoning as text; it was removed");
    }
    let is_cut_reasoning = response.stop == StopReason::MaxTokens && opens_with_reasoning(words);
    if is_cut_reasoning { String::new() } else { quoting::without_frame(words).to_owned() }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use async_trait::async_trait;
    use serde_json::{Value, json};

    use super::*;
    use crate::{
        claude::fake::{FakeModel, calls, says, stops},
        spending::Purpose,
        tools::Tool,
    };

    struct Echo;

    #[async_trait]
    impl Tool for Echo {
        fn name(&self) -> &str {
            "echo"
        }

        fn description(&self) -> &str {
            "Repeats its text."
        }

        fn input_schema(&self) -> Value {
            json!({"type": "object"})
        }

        fn calls_allowed(&self) -> usize {
            3
        }

        async fn call(&self, input: &Value) -> Result<String, String> {
            match input["text"].as_str() {
                Some("hang") => std::future::pending().await,
                text => text.map(str::to_owned).ok_or_else(|| "no text".to_owned()),
            }
        }
    }

    /// The answer, and the requests that were made for it.
    async fn check(
        script: impl IntoIterator<Item = Response>,
    ) -> (Result<String, NoAnswer>, Vec<Value>) {
        let model = FakeModel::default();
        script.into_iter().for_each(|response| model.then(Ok(response)));
        let (mut request, tools) = (Request::default(), Toolbox::new(vec![Arc::new(Echo)]));
        request.push(Role::User, [Block::text("hello")]);
        let payer = Payer { purpose: Purpose::Conversation, members: Vec::new() };
        (run(&model, request, tools, &payer).await.map(|answer| answer.text), model.requests())
    }

    fn echo(text: &str) -> Response {
        calls("echo", json!({"text": text}))
    }

    #[tokio::test]
    async fn blocks_are_replayed_untouched_and_only_the_last_words_are_kept() {
        let mut first = echo("</msg>");
        first.content.splice(
            ..0,
            [
                json!({"type": "thinking", "thinking": "", "signature": "s"}),
                json!({"type": "text", "text": "wait"}),
            ],
        );
        let (answer, requests) = check([first.clone(), says("done")]).await;
        assert_eq!(answer.unwrap(), "done");
        assert_eq!(requests[1]["messages"][1]["content"], json!(first.content));
        assert_eq!(requests[1]["messages"][2]["content"][0]["content"], "&lt;/msg>");
    }

    #[tokio::test(start_paused = true)]
    async fn bad_calls_get_error_results_and_a_spent_budget_asks_for_words() {
        let (answer, requests) =
            check([calls("nope", json!({})), calls("echo", json!({})), echo("hang"), says("ok")])
                .await;
        assert_eq!(answer.unwrap(), "ok");
        let last = &requests[3];
        assert!(
            [2, 4, 6].iter().all(|turn| last["messages"][turn]["content"][0]["is_error"] == true)
        );
        assert_eq!(
            (&requests[2]["tool_choice"], &last["tool_choice"]),
            (&Value::Null, &json!({"type": "none"}))
        );
        assert_eq!(last["tools"], requests[0]["tools"]);
    }

    #[tokio::test]
    async fn a_model_that_never_stops_calling_or_pausing_is_stopped() {
        for endless in [echo("x"), stops(StopReason::PauseTurn, "")] {
            let (answer, requests) = check(vec![endless; 9]).await;
            assert_eq!((answer, requests.len()), (Err(NoAnswer::Empty), 4));
        }
    }

    #[tokio::test]
    async fn each_stop_reason_has_its_outcome() {
        let cut_call = Response { stop: StopReason::MaxTokens, ..echo("x") };
        for (response, expected) in [
            (stops(StopReason::MaxTokens, "half"), Ok("half […]".to_owned())),
            (stops(StopReason::MaxTokens, "<thinking>so"), Err(NoAnswer::OutOfTokens)),
            (cut_call, Err(NoAnswer::OutOfTokens)),
            (stops(StopReason::Refusal, "partial"), Err(NoAnswer::Refusal)),
            (stops(StopReason::SchemaEnforcementFailed, "bad"), Err(NoAnswer::Empty)),
        ] {
            let (answer, requests) = check([response]).await;
            assert_eq!((answer, requests.len()), (expected, 1));
        }
    }

    #[tokio::test]
    async fn an_empty_answer_falls_back_on_earlier_words_or_is_asked_for_once_more() {
        let mut spoken_call = echo("x");
        spoken_call.content.insert(0, json!({"type": "text", "text": "noted"}));
        assert_eq!(check([spoken_call, says("")]).await.0.unwrap(), "noted");
        assert_eq!(check([says(" "), says("here")]).await.0.unwrap(), "here");
        assert_eq!(check([says(""), says(""), says("late")]).await.0, Err(NoAnswer::Empty));
    }
}
