//! The values of `-exports`: `name` or `new,other=name`, separated by semicolons.

/// The functions that are to be exported.
pub struct Exports(Vec<Request>);

struct Request {
    /// The function's own name, plain or mangled.
    internal: String,
    exported: String,
    is_used: bool,
}

impl Exports {
    /// `None` if the option is not given. The error is a message.
    pub fn parse(options: &[String]) -> Result<Option<Self>, String> {
        let mut requests = vec![];
        for item in options.iter().flat_map(|option| option.split(';')) {
            let (names, internal) = item.split_once('=').unwrap_or((item, item));
            if names.is_empty() || internal.is_empty() {
                return Err(format!("-exports takes `name` or `new[,other]=name`, not `{item}`"));
            }
            requests.extend(names.split(',').filter(|name| !name.is_empty()).map(|name| Request {
                internal: unescape(internal),
                exported: plain_name(&unescape(name)).to_owned(),
                is_used: false,
            }));
        }
        Ok((!requests.is_empty()).then_some(Self(requests)))
    }

    /// The plain names under which a function is exported. Requests for its mangled name hide the others.
    pub fn names_of(&mut self, plain: &str, mangled: &str) -> Vec<String> {
        let internal = if self.0.iter().any(|request| request.internal == mangled) { mangled } else { plain };
        let mut names = vec![];
        for request in self.0.iter_mut().filter(|request| request.internal == internal) {
            request.is_used = true;
            if !names.contains(&request.exported) {
                names.push(request.exported.clone());
            }
        }
        names
    }

    /// A name that matched no function.
    pub fn unused(&self) -> Option<&str> {
        self.0.iter().find(|request| !request.is_used).map(|request| request.internal.trim_start_matches('\x01'))
    }
}

/// A mangled name starts with the byte 1, which a command line spells as a disassembly does.
fn unescape(name: &str) -> String {
    name.replacen("\\01", "\x01", 1)
}

fn plain_name(name: &str) -> &str {
    name.strip_prefix("\x01?").and_then(|rest| rest.split('@').next()).unwrap_or(name)
}
