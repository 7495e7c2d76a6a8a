//! Cargo's build script: on Linux, it has the linker set apart the code that rarely runs.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=src/cold.ld");
    let variable = |name| env::var(name).unwrap_or_default();
    // GNU ld and LLD read the script. Another linker, such as mold, may refuse it.
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let has_usual_linker = variable("RUSTC_LINKER").is_empty() && !flags.contains("link");
    if variable("TARGET").ends_with("-linux-gnu")
        && variable("TARGET") == variable("HOST")
        && variable("PROFILE") == "release"
        && has_usual_linker
    {
        println!("cargo::rustc-link-arg-bins=-T{}/src/cold.ld", variable("CARGO_MANIFEST_DIR"));
    }
}
