fn main() -> std::process::ExitCode {
    maisonnette::main()
}
