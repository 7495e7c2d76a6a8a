//! Forgets a member in every store. Each step can be run again, so a failure is met by another try.

use tokio::sync::oneshot;
use tracing::{info, warn};

use crate::{
    chat::{Identity, Member, Trigger},
    config::MemorySettings,
    features::{CommandContext, reminders::Reminders},
    memory::{Availability, Remains, SharedMemory},
    spending::Ledger,
};

/// All that holds something about members, besides delivery, whether or not it is turned on.
pub struct MemberData {
    pub memory: SharedMemory,
    pub memory_settings: MemorySettings,
    /// `None` if their file cannot be read.
    pub reminders: Option<Reminders>,
    pub ledger: Ledger,
}

impl MemberData {
    pub async fn forget(
        &self,
        member: &Member,
        context: &CommandContext,
    ) -> anyhow::Result<Remains> {
        let memory = self.open_memory().await;
        let former_names =
            memory.get().map(|memory| memory.names_of(member.id)).unwrap_or_default();

        // Before delivery, so that none falls due in between.
        let had_reminders_removed = self.forget_reminders(member).await;
        // Before the memory: a turn under way would list the member again.
        let (done, outcome) = oneshot::channel();
        context.triggers.send(Trigger::Forget(Identity::new(member, &former_names), done)).await?;
        let is_out_of_delivery = outcome.await?;
        let is_out_of_ledger = self.ledger.forget(member.id).await;
        let mut remains = match &memory {
            Availability::On(memory) => memory.remove_member(member).await?,
            Availability::Off => Remains::default(),
            Availability::Damaged => Remains { is_unfinished: true, ..Remains::default() },
        };
        remains.is_unfinished |= !(had_reminders_removed && is_out_of_delivery && is_out_of_ledger);

        if remains.is_unfinished {
            warn!("member {} asked to be forgotten, which could not all be done", member.id);
        } else {
            info!("a member was forgotten, at their request");
        }
        Ok(remains)
    }

    async fn open_memory(&self) -> Availability {
        if self.memory_settings.folder.exists() {
            self.memory.open(&self.memory_settings).await
        } else {
            Availability::Off
        }
    }

    async fn forget_reminders(&self, member: &Member) -> bool {
        match &self.reminders {
            Some(reminders) => reminders.forget(member.id).await,
            None => false,
        }
    }
}
