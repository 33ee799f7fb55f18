//! Round trips through bitcode.
