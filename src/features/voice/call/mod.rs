//! Voice channels: the only code that knows songbird. Neither sound nor words are stored.

mod command;
mod session;

mod connection;
mod speaking;

mod decoding;
mod sentences;
mod turn_taking;
mod utterances;

use std::{collections::HashMap, sync::Arc, time::Duration};

pub use command::VoiceCommand;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::Synthesiser;
use crate::{
    agent::Agent,
    attachments::Transcriber,
    chat::{ChatReader, ChatWriter, Member, VoiceLink},
    util::{ChannelId, Current, UserId},
};

/// The one call that the bot may be in.
#[derive(Default)]
pub struct CallSlot {
    current: Mutex<Option<(Arc<Call>, AbortOnDropHandle<()>)>>,
}

/// What a call works with.
pub struct CallServices {
    pub reader: Arc<dyn ChatReader>,
    pub writer: Arc<dyn ChatWriter>,
    pub transcriber: Arc<dyn Transcriber>,
    pub synthesiser: Synthesiser,
    pub link: VoiceLink,
    pub longest: Duration,
}

/// One stay in a channel. Consent lasts as long as it does.
pub struct Call {
    pub id: u64,
    pub channel: ChannelId,
    consenting: Mutex<HashMap<UserId, Member>>,
    ended: CancellationToken,
}

impl CallSlot {
    pub fn call(&self) -> Option<Arc<Call>> {
        self.current
            .lock()
            .as_ref()
            .filter(|(call, _)| !call.ended.is_cancelled())
            .map(|(call, _)| Arc::clone(call))
    }

    /// `None` if the channel could not be joined, or if another call got there first.
    pub async fn join(
        &self,
        services: Arc<CallServices>,
        agent: Current<Agent>,
        channel: ChannelId,
        caller: Member,
    ) -> Option<Arc<Call>> {
        let call = Arc::new(Call {
            id: rand::random(),
            channel,
            consenting: Mutex::default(),
            ended: CancellationToken::new(),
        });
        call.set_consent(caller, true);
        let (joined, has_joined) = oneshot::channel();
        {
            let mut current = self.current.lock();
            if current.as_ref().is_some_and(|(other, _)| !other.ended.is_cancelled()) {
                return None;
            }
            let session = session::run(services, agent, Arc::clone(&call), joined);
            *current = Some((Arc::clone(&call), AbortOnDropHandle::new(tokio::spawn(session))));
        }
        has_joined.await.ok().map(|()| call)
    }
}

impl Call {
    pub fn set_consent(&self, member: Member, agrees: bool) {
        let mut consenting = self.consenting.lock();
        if agrees {
            consenting.insert(member.id, member);
        } else {
            consenting.remove(&member.id);
        }
    }

    pub fn end(&self) {
        self.ended.cancel();
    }

    fn consenting_member(&self, id: UserId) -> Option<Member> {
        self.consenting.lock().get(&id).cloned()
    }
}
