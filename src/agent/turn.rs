//! One answer: the model and its tools, back and forth, until there are words.
//!
//! A turn knows no queue and no chat. Its prompt is frozen: blocks are only ever appended, because
//! the signatures of the model's thinking cover everything before them.

use std::{mem, sync::Arc};

use tracing::warn;

use super::{
    TurnContext,
    tools::{Tool, ToolRunner},
    web::{self, WebUse},
    written_text::{WrittenText, cleaned},
};
use crate::{
    chat::quoting,
    claude,
    claude::{Block, Model, Request, Response, Role, StopReason, opens_with_reasoning},
};

const MAX_PAUSES: usize = 3;
const ASK_FOR_WORDS: &str = "Nothing has been posted yet. Write your reply now.";

/// The calls to the model and to tools that make one answer.
pub struct Turn<'a> {
    model: &'a dyn Model,
    context: &'a TurnContext,
    tools: ToolRunner<'a>,
    request: Request,
    written: WrittenText,
    web: WebUse,
    /// How many times the API has paused the turn, which it does during long searches.
    pauses: usize,
    has_asked_for_words: bool,
}

/// What the model wrote in a turn. The text is empty when it chose to keep quiet.
#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    pub text: String,
    /// `MAX_TOKENS` was reached.
    pub is_cut_short: bool,
    pub web: WebUse,
}

/// Why a turn gave no answer.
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

/// What follows a response of the model.
enum Step {
    AskAgain,
    Finish(Answer),
}

impl<'a> Turn<'a> {
    pub fn new(
        model: &'a dyn Model,
        context: &'a TurnContext,
        tools: &[Arc<dyn Tool>],
        mut request: Request,
    ) -> Self {
        let tools = ToolRunner::new(tools, context);
        if let Some(max_uses) = context.settings.web_uses {
            request.tools.extend(web::definitions(max_uses));
        }
        request.tools.extend(tools.definitions());
        if let Some(reminder) = tools.reminder() {
            request.push(Role::User, [Block::text(quoting::note(&reminder))]);
        }
        Self {
            model,
            context,
            tools,
            request,
            written: WrittenText::default(),
            web: WebUse::default(),
            pauses: 0,
            has_asked_for_words: false,
        }
    }

    pub async fn run(mut self) -> Result<Answer, NoAnswer> {
        loop {
            let response = self.model.respond(&self.request, &self.context.payer).await?;
            self.written.read(&response);
            self.web.note(&response);
            if let Step::Finish(answer) = self.handle(response).await? {
                return Ok(answer);
            }
            self.enforce_limits();
        }
    }

    async fn handle(&mut self, response: Response) -> Result<Step, NoAnswer> {
        let calls_tools = response.tool_calls().next().is_some();
        match response.stop {
            StopReason::Refusal => Err(NoAnswer::Refusal),
            StopReason::SchemaEnforcementFailed => Err(NoAnswer::Empty),
            StopReason::MaxTokens => self.finish_cut_short(calls_tools),
            StopReason::PauseTurn if self.pauses < MAX_PAUSES => {
                self.pauses += 1;
                self.replay(response);
                Ok(Step::AskAgain)
            }
            // Some local servers call tools even when told not to, hence the second condition.
            StopReason::ToolUse if calls_tools && !self.tools.is_spent() => {
                Ok(self.run_tools(response).await)
            }
            stop => self.finish_or_ask_for_words(stop),
        }
    }

    async fn run_tools(&mut self, response: Response) -> Step {
        let mut results = Vec::new();
        for call in response.tool_calls() {
            results.push(self.tools.run(call).await);
        }
        if self.tools.keeps_quiet {
            return Step::Finish(Answer::default());
        }
        let must_read_results = mem::take(&mut self.tools.needs_reply);
        let came_with_words = !cleaned(&response.text()).is_empty();
        if came_with_words
            && !must_read_results
            && let Some(answer) = self.answer()
        {
            return Step::Finish(answer);
        }
        self.replay(response);
        self.request.push(Role::User, results);
        Step::AskAgain
    }

    fn finish_cut_short(&self, calls_tools: bool) -> Result<Step, NoAnswer> {
        if calls_tools {
            warn!("MAX_TOKENS cut the answer short; its tool call was not run");
        } else {
            warn!("MAX_TOKENS cut the answer short");
        }
        let answer = self
            .answer()
            .filter(|answer| !opens_with_reasoning(&answer.text))
            .ok_or(NoAnswer::OutOfTokens)?;
        Ok(Step::Finish(Answer { is_cut_short: true, ..answer }))
    }

    fn finish_or_ask_for_words(&mut self, stop: StopReason) -> Result<Step, NoAnswer> {
        if let Some(answer) = self.answer() {
            return Ok(Step::Finish(answer));
        }
        if self.tools.may_keep_quiet() {
            return Ok(Step::Finish(Answer::default()));
        }
        // After a pause, the conversation ends on the model's own turn and cannot be added to.
        if stop != StopReason::EndTurn || self.has_asked_for_words || self.pauses > 0 {
            return Err(NoAnswer::Empty);
        }
        self.has_asked_for_words = true;
        self.push_note(ASK_FOR_WORDS);
        Ok(Step::AskAgain)
    }

    fn enforce_limits(&mut self) {
        let is_web_spent =
            self.context.settings.web_uses.is_some_and(|most| self.web.has_reached(most));
        if self.tools.is_spent() || self.pauses == MAX_PAUSES || is_web_spent {
            self.request.forbid_tools();
        }
    }

    fn answer(&self) -> Option<Answer> {
        Some(Answer { text: self.written.answer()?, is_cut_short: false, web: self.web.clone() })
    }

    fn replay(&mut self, response: Response) {
        self.request.push(Role::Assistant, response.content.into_iter().map(Block::replayed));
    }

    fn push_note(&mut self, text: &str) {
        self.request.push(Role::User, [Block::text(quoting::note(text))]);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::{Value, json};

    use super::*;
    use crate::{
        agent::{
            TurnCause,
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
        for response in script {
            model.then(Ok(response));
        }
        let settings = config::settings_from(b"WEB_SEARCH=on\nWEB_MAX_USES=2");
        let cause = TurnCause::Messages { messages: Vec::new(), purpose: Purpose::Conversation };
        let context = TurnContext::new(
            Arc::new(settings.conversation),
            Arc::default(),
            ChannelId::default(),
            cause,
            Arc::new(NoChannel),
        );

        let mut request = Request::default();
        request.push(Role::User, [Block::text("hello")]);

        let answer = Turn::new(&model, &context, &[Arc::new(Echo)], request).run().await;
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
        assert_eq!(&requests[2]["tool_choice"], &Value::Null);
        assert_eq!(&last["tool_choice"], &json!({"type": "none"}));
        assert_eq!(last["tools"], requests[0]["tools"]);
    }

    #[tokio::test]
    async fn a_model_that_never_stops_calling_or_pausing_is_stopped() {
        for endless in [echo("x"), stops(StopReason::PauseTurn, "")] {
            let (answer, requests) = check(vec![endless; 9]).await;
            assert_eq!(answer, Err(NoAnswer::Empty));
            assert_eq!(requests.len(), 4);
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
        assert_eq!(&requests[1]["tool_choice"], &Value::Null);
        assert_eq!(&requests[2]["tool_choice"], &json!({"type": "none"}));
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
            assert_eq!(answer, expected);
            assert_eq!(requests.len(), 1);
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
