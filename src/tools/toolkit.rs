//! Which tools the model has, given the settings. Their order never changes, for the cache's sake.

use std::sync::Arc;

use tokio::sync::mpsc;

use super::{
    Tool, about, draw, feel, history, image, mcp, memory, minecraft, plan, react,
    reminders::Reminders,
    revise,
    skills::{self, Skills},
    x::Drafts,
};
use crate::{
    chat::{ChatReader, Trigger},
    config::{Settings, ToolGroup},
    memory::Memory,
    presence::Mood,
    services::Api,
};

/// What the tools work with. Those that are off are `None`.
pub struct Supplies {
    pub reader: Arc<dyn ChatReader>,
    pub memory: Option<Memory>,
    pub mood: Option<Mood>,
    pub reminders: Option<Arc<Reminders>>,
    pub skills: Option<Arc<Skills>>,
    pub images: Option<Api>,
    pub drafts: Option<Arc<Drafts>>,
    pub servers: Vec<Arc<mcp::Server>>,
    pub triggers: mpsc::Sender<Trigger>,
}

#[derive(Default)]
pub struct Toolkit {
    tools: Vec<Arc<dyn Tool>>,
    servers: Vec<Arc<mcp::Server>>,
    skills: Option<Arc<Skills>>,
    /// Whether the answers go out through the one server.
    is_in_server: bool,
}

impl Toolkit {
    pub fn new(settings: &Settings, supplies: Supplies) -> Self {
        let Supplies { reader, memory, mood, reminders, skills, images, drafts, servers, triggers } =
            supplies;
        let (mut kit, has) = (Self::default(), |group| settings.abilities.has(group));
        let reading = || history::Reading {
            reader: Arc::clone(&reader),
            timezone: settings.conversation.timezone,
        };
        kit.add(memory.clone().map(memory::Notes));
        kit.add(memory.clone().map(memory::Recall));
        kit.add((!settings.conversation.ambient.is_empty()).then_some(react::StaySilent));
        kit.add(mood.map(|mood| feel::Feel { mood, memory }));
        kit.add(has(ToolGroup::Reactions).then_some(react::React));
        kit.add(has(ToolGroup::Revise).then(|| revise::Revise(Arc::clone(&reader))));
        kit.add(has(ToolGroup::History).then(|| history::ReadChannel(reading())));
        kit.add(has(ToolGroup::History).then(|| history::SearchMessages(reading())));
        kit.add(has(ToolGroup::Charts).then_some(draw::DrawTable));
        kit.add(has(ToolGroup::Charts).then_some(draw::DrawChart));
        kit.tools.extend(reminders.map(|it| it as Arc<dyn Tool>));
        kit.add(has(ToolGroup::Plans).then_some(plan::Plan));
        kit.add(skills.clone().map(skills::CreateSkill));
        kit.add(skills.clone().map(skills::RunSkill));
        kit.add(images.map(image::GenerateImage));
        kit.add(skills.is_some().then(|| about::AboutMe::new(settings)));
        kit.add(settings.world.minecraft.clone().map(|server| {
            minecraft::Minecraft::new(server, settings.conversation.language, reader, triggers)
        }));
        kit.tools.extend(drafts.map(|it| it as Arc<dyn Tool>));
        Self { skills, servers, ..kit }
    }

    pub fn of_server(server: Arc<mcp::Server>) -> Self {
        Self { servers: vec![server], is_in_server: true, ..Self::default() }
    }

    /// A server's tools are there from the first time that it has listed them.
    pub fn tools(&self) -> Vec<Arc<dyn Tool>> {
        self.tools
            .iter()
            .cloned()
            .chain(self.servers.iter().flat_map(|server| server.tools(self.is_in_server)))
            .collect()
    }

    /// Without those of MCP servers, whose schemas others wrote.
    pub fn own_tools(&self) -> &[Arc<dyn Tool>] {
        &self.tools
    }

    /// What the system prompt says of the tools.
    pub fn briefing(&self) -> String {
        self.skills.iter().map(|skills| skills.listing()).collect()
    }

    fn add(&mut self, tool: Option<impl Tool + 'static>) {
        self.tools.extend(tool.map(|tool| Arc::new(tool) as Arc<dyn Tool>));
    }
}
