//! The promises under a seeded mix of faults, and a disk that really fails.
//!
//! A seed fixes what members do and which faults come, but not the bot's timing.

mod checks;
mod model;
mod steps;
mod trial;

use std::{env, process::Command, thread};

use trial::{Tally, Trial};

use crate::world::World;

/// Most of a round is spent waiting for the bot's own pauses.
const BOTS_AT_ONCE: u64 = 8;

#[test]
fn the_promises_hold_when_faults_are_mixed() {
    let tally = run_trials(1, 48);
    for event in ["answered", "declined for the budget", "kill", "disk failure", "opt-out"] {
        assert!(tally.contains_key(event), "no {event} in {tally:#?}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn trial_of_mixed_faults() {
    let number = |name, default| env::var(name).map_or(default, |it| it.parse().unwrap());
    println!("{:#?}", run_trials(number("SEED", 1), number("ROUNDS", 1000)));
}

fn run_trials(first_seed: u64, rounds: u64) -> Tally {
    let run = move |seed| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(Trial::run(seed, rounds.div_ceil(BOTS_AT_ONCE)))
    };
    let seeds = first_seed..first_seed + BOTS_AT_ONCE;
    let threads: Vec<_> = seeds.map(|seed| thread::spawn(move || run(seed))).collect();
    // All end before any fails the test, so that no bot is left running.
    let outcomes: Vec<_> = threads.into_iter().map(thread::JoinHandle::join).collect();
    let mut total = Tally::new();
    for outcome in outcomes {
        for (event, count) in outcome.unwrap() {
            *total.entry(event).or_default() += count;
        }
    }
    total
}

#[tokio::test]
#[ignore = "mounts a file system, so it needs root on Linux"]
async fn trial_of_a_full_and_a_read_only_disk() {
    let mut world = World::new().await;
    let data = world.data("");
    let filler = world.data("filler");
    let run = |line: &str| {
        assert!(
            Command::new("sh").args(["-c", line]).arg(&data).status().unwrap().success(),
            "{line}"
        )
    };
    run(r#"mkdir "$0" && mount -t tmpfs -o size=1m tmpfs "$0""#);
    world.start().await;
    world.ask("BEFORE").await;
    world
        .until("the history", || world.stored("conversation_history.json").contains("BEFORE"))
        .await;

    for (word, fail, mend) in [
        ("FULL", r#"! cat /dev/zero > "$0/filler""#, r#"rm "$0/filler""#),
        ("READ-ONLY", r#"mount --rbind -o ro "$0/../frozen" "$0""#, r#"umount "$0""#),
    ] {
        run(r#"mkdir -p "$0/../frozen" && cp -a "$0/." "$0/../frozen""#);
        let stored = world.stored("conversation_history.json");
        run(fail);
        world.ask(word).await;
        assert!(world.ask("and then").await.text().contains(word));
        assert_eq!(world.stored("conversation_history.json"), stored);
        run(mend);
        world
            .until("saving to resume", || world.stored("conversation_history.json").contains(word))
            .await;
    }
    world.kill();
    assert!(!filler.exists());
    assert!(world.stored("").contains("BEFORE"));
    run(r#"umount "$0""#);
}
