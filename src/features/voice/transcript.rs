//! What recognisers make of silence, having learnt from subtitles.

/// Both lists are in lower case, with letters only.
const FAREWELLS: [&str; 5] = [
    "mercidavoirregardé",
    "mercidavoirregardécettevidéo",
    "thanksforwatching",
    "thankyouforwatching",
    "ご視聴ありがとうございました",
];
const CREDITS: [&str; 3] = ["soustitrage", "soustitresréalisés", "subtitlesbythe"];
const LONGEST_CREDIT: usize = 60;

/// Only a whole transcript counts: people do say these words within a sentence.
pub fn is_hallucinated(transcript: &str) -> bool {
    let letters = transcript.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    FAREWELLS.contains(&letters.as_str())
        || letters.len() <= LONGEST_CREDIT && CREDITS.iter().any(|it| letters.starts_with(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subtitle_alone_is_a_phantom_and_a_sentence_that_holds_one_is_not() {
        for (transcript, expected) in [
            ("Sous-titrage ST' 501", true),
            ("Sous-titres réalisés par la communauté d'Amara.org", true),
            (" Merci d’avoir regardé !", true),
            ("ご視聴ありがとうございました。", true),
            ("Merci d'avoir regardé mon code, tu en penses quoi ?", false),
            ("Tu sais activer le sous-titrage ?", false),
        ] {
            assert_eq!(is_hallucinated(transcript), expected, "{transcript}");
        }
    }
}
