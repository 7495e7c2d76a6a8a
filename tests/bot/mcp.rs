//! An MCP server that others wrote: the reference one, which `.ci/run` installs in `target/peers`.

use std::{process::Stdio, time::Duration};

use serde_json::{Value, json};

use crate::{
    stand_ins::{claude::calls, guild::*},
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

#[tokio::test]
async fn a_server_that_is_missing_or_unreachable_costs_only_its_tools() {
    let mut world = world_with(json!({"gone": {"command": "no-such-program"}, "down": {"url": "http://127.0.0.1:1?key=HIDDEN"}})).await;
    assert!(world.ask("hello").await.body["tools"].is_null());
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
    assert!(said.contains("no interpreter for <secret>; it may need"), "{said}");
}

#[tokio::test]
#[ignore = "needs Node.js and the reference server"]
async fn over_stdio_tools_are_chosen_guarded_timed_and_given_no_secret() {
    let tools = ["get-tiny-image", "get-env", "echo", "trigger-long-running-operation"];
    let entry = json!({"command": "node", "args": [SERVER, "stdio"], "env": {"MINE": 7}, "tools": tools, "adminOnly": ["get-env"], "timeoutSeconds": 3});
    let mut world =
        world_with(json!({"all": entry, "mute": {"command": "sleep", "args": ["60"]}})).await;
    world.logs("all offers 4 tools").await;
    assert_eq!(world.ask("hello").await.body["tools"][0]["name"], "all__echo");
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
    assert_eq!(
        serde_json::from_str::<Value>(result.as_str().unwrap()).unwrap(),
        json!({"MINE": "7"})
    );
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
