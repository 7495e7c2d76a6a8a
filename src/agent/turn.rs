//! One answer: the model and its tools, back and forth, until there are words.
//!
//! A turn knows no queue and no chat. Its prompt is frozen: blocks are only ever appended, because
//! the signatures of the model's thinking cover everything before them.

use std::mem;

use tracing::warn;

use super::{
    ToolRunner, TurnContext,
    web::{self, WebUse},
};
use crate::{
    chat::quoting,
    claude,
    claude::{
        Block, Model, Request, Response, Role, StopReason, opens_with_reasoning, without_reasoning,
    },
};

const MAX_PAUSES: usize = 3;
const ASK_FOR_WORDS: &str = "Nothing has been posted yet. Write your reply now.";

pub struct Turn<'a> {
    pub model: &'a dyn Model,
    pub context: &'a TurnContext,
    pub tools: ToolRunner<'a>,
}

/// Empty when the model chose to keep quiet.
#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    pub text: String,
    pub is_cut_short: bool,
    pub web: WebUse,
}

/// The text written so far, sorted as it comes.
#[derive(Default)]
struct Words {
    /// It cites a source, so it is part of the answer although another search followed.
    kept: String,
    /// Since the last use of a tool.
    latest: String,
    latest_cites: bool,
    /// Ahead of a call to one of our tools. It is used only if nothing comes after.
    fallback: String,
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

impl Turn<'_> {
    pub async fn run(mut self, mut request: Request) -> Result<Answer, NoAnswer> {
        request.tools = self
            .context
            .settings
            .web_uses
            .into_iter()
            .flat_map(web::definitions)
            .chain(self.tools.definitions())
            .collect();
        request.push(Role::User, self.tools.reminder().map(|it| Block::text(quoting::note(&it))));
        let (mut words, mut web) = (Words::default(), WebUse::default());
        let (mut pauses, mut insisted) = (0, false);
        loop {
            let response = self.model.respond(&request, &self.context.payer).await?;
            words.read(&response);
            web.note(&response);
            let calls_tools = response.tool_calls().next().is_some();
            match response.stop {
                StopReason::Refusal => return Err(NoAnswer::Refusal),
                StopReason::SchemaEnforcementFailed => return Err(NoAnswer::Empty),
                StopReason::MaxTokens => {
                    warn!(
                        "MAX_TOKENS cut the answer short{}",
                        if calls_tools { "; its tool call was not run" } else { "" }
                    );
                    let text = words.answer().filter(|text| !opens_with_reasoning(text));
                    return Ok(Answer {
                        text: text.ok_or(NoAnswer::OutOfTokens)?,
                        is_cut_short: true,
                        web,
                    });
                }
                StopReason::PauseTurn if pauses < MAX_PAUSES => {
                    pauses += 1;
                    request
                        .push(Role::Assistant, response.content.into_iter().map(Block::replayed));
                }
                // Some local servers call tools even when told not to, hence the second condition.
                StopReason::ToolUse if calls_tools && !self.tools.is_spent() => {
                    let mut results = Vec::new();
                    for call in response.tool_calls() {
                        results.push(self.tools.run(call).await);
                    }
                    if self.tools.keeps_quiet {
                        return Ok(Answer::default());
                    }
                    if !mem::take(&mut self.tools.needs_reply)
                        && !cleaned(&response.text()).is_empty()
                        && let Some(text) = words.answer()
                    {
                        return Ok(Answer { text, is_cut_short: false, web });
                    }
                    request
                        .push(Role::Assistant, response.content.into_iter().map(Block::replayed));
                    request.push(Role::User, results);
                }
                stop => match words.answer() {
                    Some(text) => return Ok(Answer { text, is_cut_short: false, web }),
                    None if self.tools.may_keep_quiet() => return Ok(Answer::default()),
                    // After a pause, the conversation ends on the model's own turn and cannot be added to.
                    None if stop == StopReason::EndTurn && !insisted && pauses == 0 => {
                        insisted = true;
                        request.push(Role::User, [Block::text(quoting::note(ASK_FOR_WORDS))]);
                    }
                    None => return Err(NoAnswer::Empty),
                },
            }
            if self.tools.is_spent()
                || pauses == MAX_PAUSES
                || self.context.settings.web_uses.is_some_and(|most| web.has_reached(most))
            {
                request.forbid_tools();
            }
        }
    }
}

impl Words {
    fn read(&mut self, response: &Response) {
        for block in &response.content {
            match block["type"].as_str().unwrap_or_default() {
                // Citations cut a sentence into several blocks, so nothing goes in between.
                "text" => {
                    self.latest += block["text"].as_str().unwrap_or_default();
                    self.latest_cites |=
                        block["citations"].as_array().is_some_and(|list| !list.is_empty());
                }
                "tool_use" => {
                    self.fallback = self.end_passage().unwrap_or(mem::take(&mut self.fallback))
                }
                // What comes ahead of a search only announces it.
                "server_tool_use" => drop(self.end_passage()),
                _ => {}
            }
        }
    }

    /// Returns the latest text, unless it is blank or was kept.
    fn end_passage(&mut self) -> Option<String> {
        let passage = mem::take(&mut self.latest);
        if mem::take(&mut self.latest_cites) {
            self.kept += &format!("{}\n\n", passage.trim());
            return None;
        }
        (!passage.trim().is_empty()).then_some(passage)
    }

    fn answer(&self) -> Option<String> {
        let candidates =
            [format!("{}{}", self.kept, self.latest.trim_start()), self.fallback.clone()];
        candidates.iter().map(|written| cleaned(written).to_owned()).find(|text| !text.is_empty())
    }
}

fn cleaned(written: &str) -> &str {
    let words = without_reasoning(written);
    if words != written.trim() {
        warn!("the model wrote its reasoning as text; it was removed");
    }
    quoting::without_frame(words)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::{Value, json};

    use super::*;
    use crate::{
        agent::{
            ToolRunner, TurnCause,
            tools::{NoChannel, fake::Echo},
        },
        claude::fake::{FakeModel, calls, says, stops},
        config,
        spending::Purpose,
        util::ChannelId,
    };

    /// The answer, and the requests that were made for it.
    async fn check(
        script: impl IntoIterator<Item = Response>,
    ) -> (Result<String, NoAnswer>, Vec<Value>) {
        let model = FakeModel::default();
        script.into_iter().for_each(|response| model.then(Ok(response)));
        let settings = config::settings_from(b"WEB_SEARCH=on\nWEB_MAX_USES=2");
        let cause = TurnCause::Messages { messages: Vec::new(), purpose: Purpose::Conversation };
        let context = TurnContext::new(
            Arc::new(settings.conversation),
            Arc::default(),
            ChannelId::default(),
            cause,
            Arc::new(NoChannel),
        );
        let tools = ToolRunner::new(&[Arc::new(Echo)], &context);
        let mut request = Request::default();
        request.push(Role::User, [Block::text("hello")]);

        let answer = Turn { model: &model, context: &context, tools }.run(request).await;
        (
            answer.map(|answer| answer.text + if answer.is_cut_short { " […]" } else { "" }),
            model.requests(),
        )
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
    async fn searches_spread_over_pauses_stop_at_the_limit_and_only_cited_text_is_kept() {
        let search = json!({"type": "server_tool_use", "name": "web_search"});
        let text = |text, citations| json!({"type": "text", "text": text, "citations": citations});
        let paused =
            |content| Response { content, stop: StopReason::PauseTurn, ..Response::default() };
        let (answer, requests) = check([
            paused(vec![text("Looking.", json!(null)), search.clone()]),
            paused(vec![
                text("It is ", json!([])),
                text("sunny", json!([{}])),
                text(".", json!([])),
                search,
                text("And ", json!([])),
            ]),
            says("warm."),
        ])
        .await;
        assert_eq!(answer.unwrap(), "It is sunny.\n\nAnd warm.");
        assert_eq!(
            (&requests[1]["tool_choice"], &requests[2]["tool_choice"]),
            (&Value::Null, &json!({"type": "none"}))
        );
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
