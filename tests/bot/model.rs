//! Calls to Claude: their parameters, their retries and their cost.

use std::time::Duration;

use serde_json::{Value, json};

use crate::{
    stand_ins::{
        claude::{Answer, FUTURE_MODEL, calls},
        guild::{BOB, HOME},
    },
    world::World,
};

fn spent(world: &World) -> f64 {
    let ledger: Value = serde_json::from_str(&world.stored("spending.json")).unwrap_or_default();
    let days = ledger["days"].as_object().into_iter().flat_map(|days| days.values());
    days.filter_map(|day| day["purposes"]["conversation"]["usd"].as_f64()).sum()
}

#[tokio::test]
async fn an_unknown_model_is_looked_up_even_if_the_api_was_down_at_the_start() {
    let mut world = World::new().await;
    world.claude.state().models_are_down = true;
    world.set(&[("CLAUDE_MODEL", FUTURE_MODEL), ("EFFORT", "high")]);
    world.start().await;
    world.claude.state().models_are_down = false;
    let body = world.ask("hello").await.body;
    assert_eq!(body["thinking"], json!({"type": "disabled"}));
    assert_eq!(body["output_config"], json!({"effort": "low"}));
}

#[tokio::test]
async fn overloads_are_retried_as_asked_and_cost_nothing() {
    let mut world = World::started(&[]).await;
    world.claude.will([Answer::Error(529, 0), Answer::Error(429, 1)]);
    world.ask("hello").await;
    let requests = world.claude.state().requests.clone();
    assert_eq!(requests.len(), 3);
    assert!(requests[2].at - requests[1].at >= Duration::from_secs(1));
    world.logs("1000 tokens in, 20000 read from the cache, 400 written to it, 500 out, 0 searches, $0.01000").await;
    world.until("the ledger", || spent(&world) == 0.01).await;
}

#[tokio::test]
async fn a_broken_stream_is_retried_and_keeps_its_estimate() {
    let mut world = World::started(&[]).await;
    world.claude.will([Answer::Truncated]);
    world.discord.say("hello");
    assert_eq!(world.reply().await.text(), "answer 2");
    world.until("the ledger", || (0.05..0.06).contains(&spent(&world))).await;
}

#[tokio::test]
async fn a_stalled_call_fails_once_at_its_deadline() {
    let mut world = World::started(&[("API_TIMEOUT", "2")]).await;
    world.claude.will([Answer::Stalled]);
    world.discord.say("hello");
    assert!(world.reply().await.text().contains("can't reach Claude"));
    assert_eq!(world.claude.calls(), 1);
    world.discord.say("hello");
    assert_eq!(world.reply().await.text(), "answer 2");
}

#[tokio::test]
async fn retries_are_bounded_and_the_cause_goes_to_the_log_only() {
    let mut world = World::started(&[]).await;
    world.claude.will([Answer::Error(400, 0)].into_iter().chain(vec![Answer::Error(500, 0); 9]));
    world.ask("bad").await;
    world.ask("down").await;
    assert_eq!(world.claude.calls(), 5);
    world.logs("HTTP 400: RAW-DETAIL for <secret>").await;
}

#[tokio::test]
async fn a_call_to_an_unknown_tool_gets_an_error_result_and_then_words() {
    let mut world = World::started(&[]).await;
    world.claude.will([calls("teleport", json!({}))]);
    assert_eq!(world.ask("hello").await.blocks("tool_result")[0]["is_error"], true);
    assert_eq!(world.replies()[0].text(), "answer 2");
}

#[tokio::test]
async fn the_ceiling_stops_calls_and_survives_a_crash() {
    let mut world = World::started(&[("MONTHLY_BUDGET_USD", "0.01")]).await;
    world.ask("hello").await;
    world.start().await;
    world.discord.say("more");
    assert!(world.reply().await.text().contains("this month's budget"));
    assert_eq!(world.claude.calls(), 1);
}

#[tokio::test]
async fn a_key_that_spans_workspaces_is_explained_then_works_with_its_workspace() {
    let mut world = World::new().await;
    world.claude.state().workspace = Some("wrkspc_1");
    let (_, doctor_said) = world.run("doctor", "").await;
    for said in [doctor_said, world.refusal(&[]).await] {
        assert!(said.contains("ANTHROPIC_WORKSPACE_ID"), "{said}");
        assert!(said.contains("this key needs the anthropic-workspace-id header"), "{said}");
    }
    world.set(&[("ANTHROPIC_WORKSPACE_ID", "wrkspc_1")]);
    world.start().await;
    world.discord.say("hello");
    assert_eq!(world.reply().await.text(), "answer 1");
}

#[tokio::test]
async fn a_workspace_that_is_asked_for_while_running_is_a_misconfiguration() {
    let mut world = World::started(&[]).await;
    world.claude.state().workspace = Some("wrkspc_1");
    world.discord.say("hello");
    assert!(world.reply().await.text().contains("refuses my key"));
    world.logs("ANTHROPIC_WORKSPACE_ID").await;
}

#[tokio::test]
async fn a_contracts_spending_limit_is_not_taken_for_a_rate_limit() {
    let mut world = World::started(&[]).await;
    world.claude.will([Answer::Coded(429, "contract_spend_limit_reached")]);
    world.discord.say("hello");
    assert!(world.reply().await.text().contains("out of credit"));
    assert_eq!(world.claude.calls(), 1);
}

#[tokio::test]
async fn the_category_of_a_refusal_is_logged() {
    let world = World::started(&[]).await;
    world.claude.will([Answer::Refusal("cyber")]);
    world.discord.say("hello");
    world.logs("Refusal (category \"cyber\")").await;
}

#[tokio::test]
async fn no_call_leaves_before_the_time_that_the_service_asked_for() {
    let world = World::new().await;
    world.claude.will([Answer::Error(429, 600)]);
    world.run("chat", "hello\nhello again\n").await;
    assert_eq!(world.claude.calls(), 1);
}

#[tokio::test]
async fn the_owner_is_told_how_to_clear_a_damaged_ledger() {
    let mut world = World::new().await;
    world.write("spending.json", "{");
    world.start().await;
    world.discord.say("hello");
    assert!(world.reply().await.text().contains("today's budget"));
    assert_eq!(world.claude.calls(), 0);
    world.logs("restore or delete the file").await;
}

#[tokio::test]
async fn a_server_that_refuses_one_hour_marks_gets_five_minute_ones_from_then_on() {
    let mut world = World::started(&[]).await;
    world
        .claude
        .will([Answer::Invalid("system.0.cache_control.ttl: Extra inputs are not permitted")]);
    world.ask("hello").await;
    world.ask("again").await;
    let requests = world.claude.state().requests.clone();
    let lifetimes: Vec<_> =
        requests.iter().map(|it| it.body["system"][0]["cache_control"]["ttl"].as_str()).collect();
    assert_eq!(lifetimes, [Some("1h"), None, None]);
}

#[tokio::test]
async fn a_large_file_is_cached_from_the_first_call_only_where_a_plan_may_follow() {
    for (tools, is_cached) in [("plans", true), ("reactions", false)] {
        let mut world = World::started(&[("TOOLS", tools)]).await;
        let file = world.discord.attachment("a.txt", &[b'x'; 40_000]);
        world.discord.send(BOB, HOME, "read", json!({"attachments": [file]}));
        let request = world.prompt().await;
        let last = request.blocks("text").pop().unwrap();
        assert_eq!(last.get("cache_control").is_some(), is_cached, "{tools}");
    }
}
