//! Controls how the process gets its memory from the system.

/// The allocator asks Linux for huge pages, which spares a short query most of its page faults. In a process that
/// allocates much, or runs for long, they can double the resident memory. So servers call this when they start, and
/// queries before they index a history or many files. The setting also applies to child processes.
pub fn stop_using_huge_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
