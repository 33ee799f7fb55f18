fn main() {
    hlslc_build::compile("shaders.toml");
}
