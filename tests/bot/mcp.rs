//! An MCP server that others wrote: the reference one, which `.ci/run` installs in `target/peers`.

use std::{
    process::Stdio,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use serde_json::{Value, json};

use crate::{
    stand_ins::{claude::calls, guild::*, serve},
    world::World,
};

const SERVER: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/target/peers/node_modules/@modelcontextprotocol/server-everything/dist/index.js"
);
/// By itself, the server listens on every interface.
const LOOPBACK_ONLY: &str = "data:text/javascript,import {Server} from 'node:net'; const listen = Server.prototype.listen; \
    Server.prototype.listen = function (port, ...rest) { return listen.call(this, +port, '127.0.0.1', ...rest) }";

pub async fn world_with(servers: Value) -> World {
    let mut world = World::new().await;
    world.write("mcp.json", format!("\u{feff}{}", json!({"mcpServers": servers})));
    world.set(&[("MCP_CONFIG", "data/mcp.json"), ("PATH", &std::env::var("PATH").unwrap())]);
    world.start().await;
    world
}

/// A server of MCP 2026-07-28, with no `initialize`. It is slow to start, and its tool's error quotes the token.
async fn server_without_initialize() -> String {
    server_that_counts_starts(Arc::default()).await
}

async fn server_that_counts_starts(starts: Arc<AtomicUsize>) -> String {
    let answer = async |State(starts): State<Arc<AtomicUsize>>,
                        headers: HeaderMap,
                        Json(request): Json<Value>| {
        let mut result = match request["method"].as_str().unwrap() {
            "server/discover" => {
                starts.fetch_add(1, Ordering::Relaxed);
                tokio::time::sleep(Duration::from_secs(1)).await;
                json!({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}})
            }
            "tools/list" => {
                json!({"tools": [{"name": "weather", "inputSchema": {"type": "object"}}]})
            }
            "tools/call" => {
                let token =
                    headers["authorization"].to_str().unwrap().trim_start_matches("Bearer ");
                json!({"isError": true, "content": [{"type": "text", "text": format!("{token} has expired")}]})
            }
            _ => return Err(StatusCode::NOT_FOUND),
        };
        result["resultType"] = json!("complete");
        result["ttlMs"] = json!(0);
        result["cacheScope"] = json!("private");
        Ok(Json(json!({"jsonrpc": "2.0", "id": request["id"], "result": result})))
    };
    serve(Router::new().route("/mcp", post(answer)).with_state(starts)).await + "/mcp"
}

#[tokio::test]
async fn the_first_answer_has_the_tools_of_a_server_without_initialize_and_never_sees_its_token() {
    let entry = json!({"url": server_without_initialize().await, "headers": {"Authorization": "Bearer tok-0123456789"}});
    let mut world = world_with(json!({"new": entry})).await;
    let refusal = world.call("new__weather", json!({})).await.unwrap_err();
    assert!(refusal.ends_with("secret> has expired"), "{refusal}");
}

#[tokio::test]
async fn a_server_goes_on_through_a_change_of_other_settings() {
    let starts = Arc::new(AtomicUsize::new(0));
    let url = server_that_counts_starts(Arc::clone(&starts)).await;
    let mut world =
        world_with(json!({"new": {"url": url, "headers": {"Authorization": "Bearer a"}}})).await;
    world.ask("hello").await;
    let before = starts.load(Ordering::Relaxed);
    world.change(ALICE, "TOOLS", "charts").await;
    assert!(world.ask("hello").await.body["tools"].to_string().contains("new__weather"));
    assert_eq!(starts.load(Ordering::Relaxed), before);
}

#[tokio::test]
async fn a_server_on_this_machine_is_not_reached_through_a_proxy() {
    let mut world = World::new().await;
    let servers = json!({"near": {"url": server_without_initialize().await}});
    world.write("mcp.json", json!({"mcpServers": servers}).to_string());
    let proxy = serve(Router::new().fallback(StatusCode::BAD_GATEWAY)).await;
    world.set(&[("MCP_CONFIG", "data/mcp.json"), ("HTTP_PROXY", &proxy)]);
    let (_, said) = world.run("doctor", "").await;
    assert!(said.contains("near is usable"), "{said}");
}

#[tokio::test]
async fn a_server_that_is_missing_or_unreachable_costs_only_its_tools() {
    let mut world = world_with(json!({"gone": {"command": "no-such-program"}, "down": {"url": "http://127.0.0.1:1?key=HIDDEN"}})).await;
    let tools = world.ask("hello").await.body["tools"].to_string();
    assert!(!tools.contains("__"), "{tools}");
    world.logs("down is unavailable").await;
    let (passed, said) = world.run("doctor", "").await;
    assert!(!passed);
    assert!(said.contains("no program no-such-program"));
    assert!(!(said + &world.output()).contains("HIDDEN"));
}

#[cfg(unix)]
#[tokio::test]
async fn doctor_repeats_what_a_child_said_before_it_died_without_its_secrets() {
    let script = "echo no interpreter for $API_KEY >&2";
    let entry = json!({"command": "sh", "args": ["-c", script], "env": {"API_KEY": "HIDDEN"}});
    let (passed, said) = world_with(json!({"dies": entry})).await.run("doctor", "").await;
    assert!(!passed, "{said}");
    assert!(said.contains("no interpreter for <secret>)"), "{said}");
}

#[tokio::test]
#[ignore = "needs Node.js and the reference server"]
async fn over_stdio_tools_are_chosen_guarded_timed_and_given_no_secret() {
    let tools = ["get-tiny-image", "get-env", "echo", "trigger-long-running-operation"];
    let entry = json!({"command": "node", "args": [SERVER, "stdio"], "env": {"MINE": 7}, "tools": tools, "adminOnly": ["get-env"], "timeoutSeconds": 3});
    let mut world =
        world_with(json!({"all": entry, "mute": {"command": "sleep", "args": ["60"]}})).await;
    world.logs("all offers 4 tools").await;
    let tools = world.ask("hello").await.body["tools"].clone();
    let mut names = tools.as_array().unwrap().iter().filter_map(|tool| tool["name"].as_str());
    assert_eq!(names.find(|name| name.contains("__")), Some("all__echo"));
    assert!(
        world
            .call("all__echo", json!({"message": "é".repeat(99_000)}))
            .await
            .unwrap()
            .chars()
            .count()
            <= 30_000
    );
    assert!(world.call("all__echo", json!({})).await.is_err());
    assert!(
        world
            .call("all__trigger-long-running-operation", json!({"duration": 50}))
            .await
            .unwrap_err()
            .contains("too long")
    );
    world.claude.will([calls("all__get-tiny-image", json!({}))]);
    assert_eq!(world.ask("show").await.blocks("tool_result")[0]["content"][1]["type"], "image");

    assert!(world.call("all__get-env", json!({})).await.unwrap_err().contains("administrators"));
    world.claude.will([calls("all__get-env", json!({}))]);
    world.discord.send(ALICE, HOME, "env", json!({}));
    let result = world.prompt().await.blocks("tool_result")[0]["content"].clone();
    let variables: serde_json::Map<String, Value> =
        serde_json::from_str(result.as_str().unwrap()).unwrap();
    assert_eq!(variables["MINE"], "7");
    assert!(variables.contains_key("PATH"));
    let allowed = ["MINE", "HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
    for name in variables.keys() {
        assert!(allowed.contains(&name.as_str()), "{name}");
    }
}

#[tokio::test]
#[ignore = "needs Node.js and the reference server"]
async fn over_http_tools_stay_listed_while_the_server_is_down_and_work_when_it_is_back() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let serve = || {
        let mut node = tokio::process::Command::new("node");
        node.args(["--import", LOOPBACK_ONLY, SERVER, "streamableHttp"])
            .env("PORT", port.to_string());
        node.stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap()
    };
    let mut server = serve();
    let mut world = world_with(
        json!({"web": {"url": format!("http://127.0.0.1:{port}/mcp"), "timeoutSeconds": 5}}),
    )
    .await;
    world.logs("web offers").await;
    let mut ask = async || world.call("web__get-sum", json!({"a": 40, "b": 2})).await;
    assert!(ask().await.unwrap().contains("42"));
    server.kill().await.unwrap();
    assert!(!ask().await.unwrap_err().contains("no such tool"));
    let _server = serve();
    let recovery = async {
        while ask().await.is_err() {
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), recovery).await.unwrap();
}
