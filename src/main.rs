fn main() -> std::process::ExitCode {
    tumble::unstable::main()
}
