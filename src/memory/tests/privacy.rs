//! Private lines stay private, and a turn can tell that the memory was changed under it.

use super::*;

const SHEET: &str = "habite Lyon\n[privé] est diabétique\n";
const ABOUT_BOB: Subject = Subject::Member(BOB);

async fn with_private_line() -> Fixture {
    let fixture = Fixture::new().await;
    fixture.write("membres/32.md", SHEET);
    fixture
}

#[tokio::test]
async fn an_episode_that_rewords_a_private_line_is_private() {
    for turn in [participants(&[BOB]), not_alone(BOB)] {
        let fixture = with_private_line().await;
        for text in ["2025-01-01 a parlé de son diabète", "2025-01-02 a couru à Lyon"] {
            let episode = operation("episode", text);
            fixture.memory.run_operation(turn.clone(), ABOUT_BOB, episode, false).await.unwrap();
        }
        assert_eq!(
            fixture.stored("souvenirs"),
            "2025-01-01 [privé] a parlé de son diabète\n2025-01-02 a couru à Lyon\n"
        );
    }
}

#[tokio::test]
async fn a_private_line_goes_into_no_other_file() {
    let fixture = with_private_line().await;
    for (subject, action) in [
        (Subject::Server, "add"),
        (Subject::Server, "rewrite"),
        (Subject::Member(ALICE), "add"),
        (Subject::Member(ALICE), "episode"),
    ] {
        let refusal = fixture.note(BOB, subject, action, "@bob a du diabète").await.unwrap_err();
        assert!(refusal.contains("private line"), "{refusal}");
        fixture.note(BOB, subject, action, "@bob a un chat").await.unwrap();
    }
}

#[tokio::test]
async fn a_private_episode_that_was_recalled_stays_private_on_the_sheet() {
    let fixture = Fixture::new().await;
    fixture.write("souvenirs/32.md", "2025-01-01 [privé] opéré du genou\n");
    let turn = participants(&[BOB]);
    fixture.prompt(turn.clone(), "mon genou").await;
    let note = operation("add", "a mal au genou");
    fixture.memory.run_operation(turn, ABOUT_BOB, note, false).await.unwrap();
    assert_eq!(fixture.stored("membres"), "[privé] a mal au genou\n");
}

#[tokio::test]
async fn a_line_made_private_in_a_turn_cannot_be_copied_out_in_that_turn() {
    let fixture = Fixture::new().await;
    let turn = participants(&[BOB, ALICE]);
    let add = |subject, sensitive| {
        fixture.memory.run_operation(turn.clone(), subject, operation("add", "asthme"), sensitive)
    };
    add(ABOUT_BOB, true).await.unwrap();
    assert!(add(Subject::Server, false).await.is_err());
    assert!(add(Subject::Member(ALICE), true).await.is_err());
}

#[tokio::test]
async fn a_refusal_does_not_tell_what_an_unseen_private_line_says() {
    let fixture = with_private_line().await;
    let guess = operation("add", "est diabétique");
    let outcome = fixture.memory.run_operation(not_alone(BOB), Subject::Server, guess, false).await;
    assert!(outcome.is_ok());
}

#[tokio::test]
async fn a_member_who_is_not_alone_can_add_a_private_line_and_loses_none_in_a_rewrite() {
    let fixture = with_private_line().await;
    let turn = not_alone(BOB);
    for (action, text, sensitive) in
        [("add", "est athée", true), ("rewrite", "habite Nantes", false)]
    {
        let edit = operation(action, text);
        fixture.memory.run_operation(turn.clone(), ABOUT_BOB, edit, sensitive).await.unwrap();
    }
    assert_eq!(
        fixture.stored("membres"),
        "habite Nantes\n[privé] est diabétique\n[privé] est athée\n"
    );
}

#[tokio::test]
async fn the_revision_follows_changes_by_hand_and_not_those_of_the_model() {
    let fixture = Fixture::new().await;
    let memory = &fixture.memory;
    let at_first = memory.revision();
    fixture.note(BOB, ABOUT_BOB, "add", "aime le thé").await.unwrap();
    assert_eq!(memory.revision(), at_first);

    let version = memory.view(ABOUT_BOB).await.unwrap().notes.version();
    memory.rewrite(ABOUT_BOB, Part::Notes, version, "aime le café".to_owned()).await;
    let after_edit = memory.revision();
    assert_ne!(after_edit, at_first);

    memory.erase(ABOUT_BOB).await.unwrap();
    let after_erasure = memory.revision();
    assert_ne!(after_erasure, after_edit);

    memory.opt_out(BOB).await.unwrap();
    assert_ne!(memory.revision(), after_erasure);
}

#[tokio::test]
async fn a_members_own_name_is_not_a_telling_word() {
    let fixture = Fixture::new().await;
    fixture.write("membres/32.md", "[privé] Bobby est diabétique");
    fixture.note(BOB, Subject::Server, "add", "Bobby organise le tournoi").await.unwrap();
}
