//! Keeps the option table in step with dxc's options and with docs/migrating-from-dxc.md.

use super::Options;
use super::table::{Flag, Operand, SECTIONS};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/migrating-from-dxc.md");
/// The tables run from here to the end of the page.
const MARKER: &str = "<!-- Generated from driver/options/table.rs by `UPDATE_DOCS=1 cargo test --lib manual`. -->\n";

/// Every option that dxc 1.9 accepts, hidden ones included, with a few for all those that concern SPIR-V.
const DXC_OPTIONS: &str = "
    ? Cc D E Fc Fd Fe Fh Fi Fo Fre Frs Fsh Gec Ges Gfa Gfp Gis H HV I Lx M MD MF Ni No O0 O1 O2 O3 Oconfig=x Od Odump P
    Po Qembed_debug Qkeep_reflect_in_dxil Qpdb_in_private Qsource_in_debug_module Qstrip_debug Qstrip_priv
    Qstrip_reflect Qstrip_reflect_from_dxil Qstrip_rootsignature Qunused-arguments T Vd Vi Vn WX Wall Wdeprecated Zi Zpc
    Zpr Zs Zsb Zss all-resources-bound all-warnings all_resources_bound ast-dump ast-dump-implicit auto-binding-space
    binding-table-define default-linkage denorm disable-exception-handling disable-lifetime-markers
    disable-payload-qualifiers dumpbin enable-16bit-types enable-lifetime-markers enable-payload-qualifiers encoding
    export-shaders-only exports external external-fn extractrootsignature fcgl fdiagnostics-color
    fdiagnostics-format=msvc fdiagnostics-show-option fdisable-loc-tracking ferror-limit=1 ffinite-math-only
    flegacy-macro-expansion flegacy-resource-reservation fnew-inlining-behavior fno-diagnostics-show-option
    fno-finite-math-only force-rootsig-ver force-zero-store-lifetimes force_rootsig_ver fspv-reflect ftime-report
    ftime-trace ftime-trace-granularity=1 ftime-trace=x fvk-b-shift fvk-invert-y getprivate help help-hidden
    ignore-line-directives ignore-opt-semdefs ignore-semdef import-binding-table link memdep-block-scan-limit metal
    no-legacy-cbuf-layout no-warnings nologo not_use_legacy_cbuf_load opt-disable opt-enable opt-select override-semdef
    pack-optimized pack-prefix-stable pack_optimized pack_prefix_stable precise-output preserve-intermediate-values
    print-after print-after-all print-before print-before-all recompile res-may-alias res_may_alias rootsig-define
    setprivate setrootsignature skip-serialization spirv v validator-version verbose verify verifyrootsignature version
    vkbr";

#[test]
fn every_option_of_dxc_is_known() {
    for name in DXC_OPTIONS.split_whitespace() {
        let problem = Options::check_spelling(&[format!("-{name}")]).err().unwrap_or_default();
        assert!(!problem.starts_with("unknown"), "{problem}");
    }
}

fn row(flag: &Flag) -> String {
    let gap = if matches!(flag.operand, Operand::None | Operand::Joined(_)) { "" } else { " " };
    let spellings: Vec<String> =
        flag.names.iter().map(|name| format!("`-{name}{gap}{}`", flag.operand.placeholder())).collect();
    format!("| {} | {} |\n", spellings.join(", "), flag.help)
}

#[test]
fn the_manual_has_a_row_for_every_option() {
    let section = |(heading, flags): &(&str, &[Flag])| {
        format!(
            "\n### {heading}\n\n| Option | In hlslc |\n| --- | --- |\n{}",
            flags.iter().map(row).collect::<String>()
        )
    };
    let tables: String = SECTIONS.iter().map(section).collect();
    let page = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (introduction, written) = page.split_once(MARKER).expect("the page has the marker");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, [introduction, MARKER, &tables].concat()).unwrap();
    } else {
        assert!(written == tables, "the option table has changed; run UPDATE_DOCS=1 cargo test --lib manual");
    }
}
