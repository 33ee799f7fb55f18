//! What the two targets that read source text share.

use std::io;
use std::sync::Arc;

use hlsl::{Diagnostic, FileLoader, Interner, PreprocessOptions, Preprocessed, SourceText};

/// A fuzzer's input as source files: the main file, then after a form feed the contents of every `.h` file.
pub struct Sources {
    main: Arc<SourceText>,
    header: Option<Arc<SourceText>>,
}

impl FileLoader for Sources {
    fn load(&self, path: &str) -> io::Result<Option<Arc<SourceText>>> {
        Ok(self.header.clone().filter(|_| path.ends_with(".h")))
    }
}

impl Sources {
    pub fn new(bytes: &[u8]) -> Self {
        let mut files = bytes.splitn(2, |&byte| byte == b'\x0c').map(|file| Arc::new(SourceText::decode(file)));
        Sources { main: files.next().expect("splitting gives at least one piece"), header: files.next() }
    }

    /// Options are switched on by their names anywhere in the main file, as in a test's `// run:` line.
    pub fn mentions(&self, option: &str) -> bool {
        self.main.as_str().contains(option)
    }

    pub fn preprocess(&self, interner: &mut Interner, diagnostics: &mut Vec<Diagnostic>) -> Preprocessed {
        let options = PreprocessOptions {
            legacy_macro_expansion: self.mentions("-flegacy-macro-expansion"),
            allow_stray_characters: self.mentions("-P"),
            string_macro: Some("RS"),
            ..PreprocessOptions::default()
        };
        hlsl::preprocess("main.hlsl", self.main.clone(), &options, self, interner, diagnostics)
    }
}

/// Looks up all that a message shows of each diagnostic's place.
pub fn locate(preprocessed: &Preprocessed, diagnostics: &[Diagnostic]) {
    let sources = &preprocessed.sources;
    for span in diagnostics.iter().take(100).map(|diagnostic| diagnostic.span) {
        std::hint::black_box((sources.location(span), sources.range(span), sources.expansions(span)));
    }
}
