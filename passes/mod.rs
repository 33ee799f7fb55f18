//! The optimisation pipeline and the passes that legalize IR for DXIL.

pub mod vocabulary;
