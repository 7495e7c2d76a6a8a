//! Speed and size, measured from outside. `docs/performance.md` says how to run these.

use std::{
    fs,
    time::{Duration, Instant},
};

use rand::{Rng, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use crate::{stand_ins::guild::*, world::World};

const NO_BUDGET: [(&str, &str); 2] = [("DAILY_BUDGET_USD", "off"), ("MONTHLY_BUDGET_USD", "off")];

fn megabytes(world: &World) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", world.process_id())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}

/// Of all its threads, in ticks of 10 ms.
fn processor_time(world: &World) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{}/stat", world.process_id())).unwrap();
    Duration::from_millis(
        10 * stat.split(' ').skip(13).take(2).map(|it| it.parse::<u64>().unwrap()).sum::<u64>(),
    )
}

/// From a message to its answer, with a model that answers at once.
async fn delay(world: &World, author: &str, channel: &str, extra: Value) -> Duration {
    world.discord.state().posts.clear();
    world.claude.state().requests.clear();
    let asked = Instant::now();
    world.discord.send(author, channel, &format!("<@{BOT}> what shall we play on Friday?"), extra);
    world.until("the answer", || !world.replies().is_empty()).await;
    world.replies()[0].at.unwrap() - asked
}

fn percentiles(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("p50 {:.1?}, p99 {:.1?}", times[times.len() / 2], times[times.len() * 99 / 100])
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_of_starting_and_answering() {
    let (mut world, mut starts, mut delays) =
        (World::started(&NO_BUDGET).await, Vec::new(), Vec::new());
    for _ in 0..21 {
        world.kill();
        let started = Instant::now();
        world.start().await;
        starts.push(world.discord.state().posts.last().unwrap().at.unwrap() - started);
    }
    println!(
        "start, up to the announcement: {}\nidle: {:.1} MB",
        percentiles(starts),
        megabytes(&world)
    );
    let before = processor_time(&world);
    for _ in 0..500 {
        delays.push(delay(&world, BOB, HOME, json!({})).await);
    }
    println!(
        "answer: {}, {:.1?} of processor time",
        percentiles(delays),
        (processor_time(&world) - before) / 500
    );
    println!("after 500 answers: {:.1} MB", megabytes(&world));
}

/// One message in twenty mentions the bot.
#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_of_a_large_server() {
    for (messages, channels, members) in [(10_000, 20, 500), (100_000, 200, 5000)] {
        let (mut world, mut random, mut delays) =
            (World::new().await, StdRng::seed_from_u64(1), Vec::new());
        let listed = (0..channels).map(|n| json!({"id": (1000 + n).to_string(), "name": "c", "type": 0, "guild_id": GUILD, "permission_overwrites": []}));
        world.discord.state().channels.extend(listed);
        world.set(&NO_BUDGET);
        world.set(&[("MEMORY", "on"), ("MEMBER_MESSAGES_PER_MINUTE", "20")]);
        world.start().await;
        let mut sizes = Vec::new();
        for number in 1..=messages {
            let channel = (1000 + random.random_range(0..channels)).to_string();
            if number % 20 == 0 {
                delays.push(
                    delay(
                        &world,
                        &(10_000 + number / 20 % members).to_string(),
                        &channel,
                        json!({}),
                    )
                    .await,
                );
            } else {
                world.discord.send(
                    &(10_000 + random.random_range(0..members)).to_string(),
                    &channel,
                    "chatter",
                    json!({}),
                );
            }
            sizes.extend(
                (number % (messages / 5) == 0).then(|| format!("{:.1}", megabytes(&world))),
            );
        }
        let latest = delays.split_off(delays.len() - 250);
        println!(
            "{messages} messages, {channels} channels, {members} members: {} MB; last answers {}",
            sizes.join(", "),
            percentiles(latest)
        );
    }
}
