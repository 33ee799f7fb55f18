//! Random edits between builds. After each, a build gives what single compiles give, and the user's files are whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use serde_json::Value;

use crate::project::Project;

const SEEDS: u64 = 2;
const STEPS: usize = 25;

const NAMES: [&str; 4] = ["lit", "sky", "fx/blur", "fx/glow"];
const SOURCES: [&str; 2] = ["a.hlsl", "b.hlsl"];
/// `k.h` is found in the first of these places that has it, or else in another letter case.
const HEADERS: [&str; 5] = ["k.h", "first/k.h", "second/k.h", "second/K.H", "optional.h"];
const USER_FOLDERS: [&str; 5] = ["out", "out/fx", "out/.hlslc", "cache", "cache/v1"];

struct Shader {
    source: &'static str,
    /// The values of the macro `P`.
    values: Vec<u32>,
}

struct World {
    project: Project,
    random: Rng,
    manifest: String,
    shaders: BTreeMap<&'static str, Shader>,
    /// The user's files in `out` and `cache`.
    user_files: BTreeMap<String, Vec<u8>>,
    /// What each shader of the manifest last compiled to, by its file's name.
    last_good: BTreeMap<String, Vec<u8>>,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut world = Self {
            project: Project::new(&[("second/k.h", "#define K 1"), ("flags", "-DJ=1"), ("first/other.h", "")]),
            random: Rng::with_seed(seed),
            manifest: "shaders.toml".to_owned(),
            shaders: BTreeMap::from([("lit", Shader { source: SOURCES[0], values: vec![0, 1, 2] })]),
            user_files: BTreeMap::new(),
            last_good: BTreeMap::new(),
        };
        SOURCES.into_iter().for_each(|name| world.write_source(name));
        world
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Some permutations are twins, whose warnings differ in place or are turned off in only one.
    fn write_source(&mut self, name: &str) {
        let quiet = "#pragma dxc diagnostic ignored \"-Wconversion\"";
        let function = self.pick(&["float3 f(float4 v) { return v; }", "float3 f(float4 v) { return v.xyz; }"]);
        let before = self.pick(&["", quiet]);
        let term = self.pick(&["1", "2", "P", "P", "typo"]);
        let text = format!(
            "#include \"k.h\"\n#if __has_include(\"optional.h\")\n#define O 1\n#else\n#define O 0\n#endif\n\
             #if P == 1\n{before}\n{function}\n#else\n{function}\n{before}\n#endif\n\
             float4 main(float4 v : V) : SV_Target {{ return float4(f(v) * K + J + O, {term}); }}"
        );
        self.project.write(name, text);
    }

    fn edit(&mut self) {
        let header = self.pick(&HEADERS);
        let number = self.random.u32(..4);
        let name = self.pick(&NAMES);
        let source = self.pick(&SOURCES);
        match self.random.u8(..12) {
            0 | 1 => self.write_source(source),
            2 | 3 => self.project.write(header, format!("#define K {number}")),
            4 => drop(fs::remove_file(self.project.path(header))),
            5 => drop(fs::rename(self.project.path(header), self.project.path(HEADERS[number as usize]))),
            6 => self.project.write("flags", format!("-DJ={number} {}", if number == 0 { "-WX" } else { "" })),
            7 | 8 => drop(self.shaders.insert(name, Shader { source, values: (0..=number).collect() })),
            9 if name != "lit" => drop(self.shaders.remove(name)),
            10 => {
                self.write_manifest();
                let renamed = format!("shaders{number}.toml");
                self.project.rename(&std::mem::replace(&mut self.manifest, renamed.clone()), &renamed);
            }
            _ => self.add_user_file(),
        }
    }

    fn add_user_file(&mut self) {
        let hash = format!("{:032x}", self.random.u128(..));
        let name = self.pick(&["notes.txt", "lit.P-9.dxil", "lit.dxil", "sky.P-0.reflect.json", ".hlslc-mine", &hash]);
        let path = format!("{}/{name}", self.pick(&USER_FOLDERS));
        // A copy of a real output is the hardest to tell from one.
        let contents = self.last_good.values().next().cloned().unwrap_or(b"mine".to_vec());
        self.project.write(&path, &contents);
        self.user_files.insert(path, contents);
    }

    fn write_manifest(&self) {
        let mut text = "[defaults]\nprofile = 'ps_6_0'\nargs = ['-I', 'first', '-I', 'second', '@flags']\n".to_owned();
        for (name, Shader { source, values }) in &self.shaders {
            text += &format!("[[shader]]\nname = '{name}'\nsource = '{source}'\npermutations = {{ P = {values:?} }}\n");
        }
        self.project.write(&self.manifest, text);
    }

    /// Compiles each permutation alone. Gives the messages, and the file of each, which is `None` after a failure.
    fn compile_singly(&mut self) -> (BTreeSet<String>, Vec<Option<String>>) {
        let earlier = std::mem::take(&mut self.last_good);
        let mut messages = BTreeSet::new();
        let mut files = Vec::new();
        for (name, Shader { source, values }) in &self.shaders {
            for value in values {
                let words = format!("-T ps_6_0 -I first -I second @flags -DP={value} {source} -Fo single.dxil");
                let run = self.project.hlslc(&format!("{words} --message-format json"));
                messages.extend(essentials(&run.stderr));
                let file = format!("{name}.P-{value}.dxil");
                let made = (run.code == Some(0)).then(|| self.project.read("single.dxil"));
                files.push(made.is_some().then(|| file.clone()));
                let contents = made.or_else(|| earlier.get(&file).cloned());
                self.last_good.extend(contents.map(|contents| (file, contents)));
            }
        }
        (messages, files)
    }

    fn build_and_check(&mut self, context: &str) {
        self.write_manifest();
        let size = self.pick(&["1G", "1G", "1G", "8K"]);
        let options = format!("--out out --cache cache --cache-size {size} --message-format json");
        let build = self.project.hlslc(&format!("build {} {options}", self.manifest));
        let (messages, files) = self.compile_singly();

        assert_eq!(build.code, Some(i32::from(files.contains(&None))), "{context}: {build:?}");
        assert_eq!(essentials(&build.stdout), messages, "{context}");
        let index = self.project.index();
        let listed: Vec<_> = index.iter().map(|shader| shader["file"].as_str().map(str::to_owned)).collect();
        assert_eq!(listed, files, "{context}");
        for (path, contents) in &self.user_files {
            assert!(self.project.read(path) == *contents, "{context}: {path}");
        }
        let mut outputs = self.project.tree("out");
        outputs.retain(|name, _| name != "index.json" && !self.user_files.contains_key(&format!("out/{name}")));
        assert!(outputs == self.last_good, "{context}: {:?} and {:?}", outputs.keys(), self.last_good.keys());
    }
}

/// Each JSON message without the notes, to which a build adds the shader's id.
/// The messages about the sources. A build also has some about its manifest.
fn essentials(lines: &str) -> BTreeSet<String> {
    let messages = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let messages = messages.filter(|it| !it["location"]["file"].as_str().is_some_and(|file| file.ends_with(".toml")));
    messages.map(|it| ["severity", "location", "text", "group"].map(|key| it[key].to_string()).join(" ")).collect()
}

#[test]
fn a_build_after_any_edits_equals_single_compiles_and_spares_the_users_files() {
    let seeds = std::env::var("EDITS_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut world = World::new(seed);
        for step in 0..STEPS {
            (0..world.random.usize(1..4)).for_each(|_| world.edit());
            world.build_and_check(&format!("seed {seed}, step {step}"));
        }
    }
}
