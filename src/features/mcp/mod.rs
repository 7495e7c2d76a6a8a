//! `MCP_CONFIG`: the tools of MCP servers, and answers to those who speak through one.

mod check;
mod connection;
mod content;
mod offer;
mod players;
mod schema;
mod server;
mod settings;

use std::{collections::BTreeMap, sync::Arc};

use async_trait::async_trait;
use futures::future::join_all;
use server::{ChatMessage, RunningServer, ServerTools};
use settings::ServerSettings;

use super::{BuildContext, CheckContext, Feature, Finding, Parts};
use crate::{
    config::{Reader, Settings},
    storage::FileError,
};

struct Mcp {
    servers: BTreeMap<String, ServerSettings>,
}

pub fn read(reader: &mut Reader, _: &Settings) -> Option<Box<dyn Feature>> {
    let servers = settings::read(reader);
    if servers.is_empty() { None } else { Some(Box::new(Mcp { servers })) }
}

#[async_trait]
impl Feature for Mcp {
    fn build(&self, context: &BuildContext) -> Result<Parts, FileError> {
        let mut parts = Parts::default();
        for (name, settings) in &self.servers {
            // A server whose entry has not changed goes on running.
            let running = context.instances.get_or_open((name.clone(), settings.clone()), || {
                RunningServer::start(name, settings, context.reader.clone())
            });
            if settings.chat_tool.is_some() {
                let agent = players::agent(context, Arc::clone(&running));
                parts = parts.task(players::answer(
                    agent,
                    Arc::clone(&running),
                    context.reader.clone(),
                ));
            }
            parts.tools.sources.push(Arc::new(ServerTools { running, is_answering_here: false }));
        }
        Ok(parts)
    }

    fn summary(&self) -> Option<String> {
        let names: Vec<&str> = self.servers.keys().map(String::as_str).collect();
        Some(format!("uses the MCP servers {}", names.join(", ")))
    }

    async fn check(&self, context: &CheckContext) -> Vec<Finding> {
        let checks = self.servers.iter().map(|(name, settings)| async move {
            context.service(name, "MCP_CONFIG", check::check(name, settings).await)
        });
        join_all(checks).await
    }
}
