//! Gives Rust and the parsers one fast allocator. Parsing makes millions of small nodes.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Must be the first thing that the process does.
#[allow(unsafe_code)]
pub fn share_with_parsers() {
    use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
    let allocator =
        tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: the four functions are of one family and align as `malloc` does. There is no other thread yet, and
    // tree-sitter has allocated nothing.
    unsafe { tree_sitter::set_allocator(Some(allocator)) };
}
