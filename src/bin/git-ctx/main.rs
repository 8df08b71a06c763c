//! The `git-ctx` binary, which git runs for `git ctx`.

mod allocator;

fn main() -> std::process::ExitCode {
    allocator::share_with_parsers();
    git_ctx::main()
}
