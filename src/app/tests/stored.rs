//! The whole bot, on a data folder in which one file has been mangled.

use super::*;
use crate::util::fuzz::fuzz;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/data/6.0.0");
const FILES: [(&str, &str); 9] = [
    ("conversation_history.json", "history.json"),
    ("delivery.json", "delivery.json"),
    ("mood.json", "mood.json"),
    ("reminders.json", "reminders.json"),
    ("presence_state.json", "presence_state.json"),
    ("memories/registre.json", "registre.json"),
    ("memories/membres/302.md", "membres/32.md"),
    ("memories/souvenirs/302.md", "souvenirs/32.md"),
    ("memories/serveur.md", "serveur.md"),
];
const SETTINGS: &str = "MEMORY=on\nEMOTIONS=on\nTOOLS=reminders\nPRESENCE=on\nPRESENCE_NIGHT=off\n\
    PRESENCE_WEIGHTS=anime=0,musique=0,jeu=0,absent=0,ne_pas_deranger=0";

#[test]
fn fuzz_stored_files() {
    let read = |name| {
        fs::read_to_string(format!("{FOLDER}/{name}"))
            .unwrap()
            .replace("\"302\"", "\"32\"")
            .replace("\"201\"", "\"21\"")
    };
    let samples = FILES.map(|(name, _)| read(name));
    fuzz(&samples.each_ref().map(String::as_str), |bytes| {
        let likeness =
            |sample: &String| sample.bytes().zip(bytes).take_while(|(a, b)| a == *b).count();
        let mangled = (0..FILES.len()).max_by_key(|at| likeness(&samples[*at])).unwrap();
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
        runtime.unwrap().block_on(async {
            clock::set("2026-12-25T12:00:00Z");
            let mut bot = Bot::stopped(SETTINGS);
            for (at, (_, name)) in FILES.iter().enumerate() {
                let path = bot.folder.path().join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, if at == mangled { bytes } else { samples[at].as_bytes() })
                    .unwrap();
            }
            bot.restart().await;
            bot.say("ma tortue ?").await;
            assert!(bot.last_prompt().contains("ma tortue ?"));
            assert!(bot.chat.said().last().unwrap().starts_with("answer"));
        });
    });
}
