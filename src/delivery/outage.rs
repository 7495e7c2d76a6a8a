//! Which channels know that the model cannot be reached.

use std::collections::HashSet;

use tokio::sync::watch;

use crate::util::ChannelId;

/// The channels that have been told of an outage, so that none is told twice.
#[derive(Default)]
pub struct OutageNotices {
    outage: watch::Sender<HashSet<ChannelId>>,
}

impl OutageNotices {
    /// Whether this is news to the channel.
    pub fn tell_outage(&self, channel: ChannelId) -> bool {
        self.outage.send_if_modified(|outage_notices| outage_notices.insert(channel))
    }

    /// A call went through, so any outage is over.
    pub fn call_succeeded(&self) {
        self.outage.send_if_modified(|outage_notices| !std::mem::take(outage_notices).is_empty());
    }

    pub async fn outage_ends(&self, channel: ChannelId) {
        let _ = self
            .outage
            .subscribe()
            .wait_for(|outage_notices| !outage_notices.contains(&channel))
            .await;
    }
}
