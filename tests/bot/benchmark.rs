//! Speed and size, measured from outside. `docs/performance.md` says how to run these.

use std::{
    fs,
    time::{Duration, Instant},
};

use crate::{
    crowd::{Crowd, NO_BUDGET, delay},
    stand_ins::guild::*,
    world::World,
};

/// Of all its threads, in ticks of 10 ms.
fn processor_time(world: &World) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{}/stat", world.process_id())).unwrap();
    Duration::from_millis(
        10 * stat.split(' ').skip(13).take(2).map(|it| it.parse::<u64>().unwrap()).sum::<u64>(),
    )
}

fn memory(world: &World) -> String {
    format!("{:.1} MB ({:.1} of its own)", world.megabytes("VmRSS"), world.megabytes("RssAnon"))
}

fn percentiles(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("p50 {:.1?}, p99 {:.1?}", times[times.len() / 2], times[times.len() * 99 / 100])
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_of_starting_and_answering() {
    let mut world = World::started(&NO_BUDGET).await;
    let mut starts = Vec::new();
    let mut delays = Vec::new();
    for _ in 0..21 {
        world.kill();
        let started = Instant::now();
        world.start().await;
        starts.push(world.discord.state().posts.last().unwrap().at.unwrap() - started);
    }
    println!("start, up to the announcement: {}\nidle: {}", percentiles(starts), memory(&world));
    let before = processor_time(&world);
    for _ in 0..500 {
        delays.push(delay(&world, BOB, HOME).await);
    }
    println!(
        "answer: {}, {:.1?} of processor time",
        percentiles(delays),
        (processor_time(&world) - before) / 500
    );
    println!("after 500 answers: {}", memory(&world));
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_of_a_large_server() {
    for (messages, channels, members) in [(10_000, 20, 500), (100_000, 200, 5000)] {
        let mut crowd = Crowd::gather(channels, members).await;
        println!("{channels} channels and {members} members");
        // Every member has been met by the end of the first round.
        for round in 1..=2 {
            let before = processor_time(&crowd.world);
            let delays = percentiles(crowd.talk(messages).await);
            let work = (processor_time(&crowd.world) - before).div_f64(messages as f64);
            println!("  {} messages: {}, {delays}", round * messages, memory(&crowd.world));
            println!("    {work:.0?} of processor time per message");
        }
    }
}
