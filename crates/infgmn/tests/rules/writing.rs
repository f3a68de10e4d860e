use infgmn::{Engine, Format};
use ndarray::array;

use crate::push_law;

#[test]
fn text_reads_as_sentences_with_a_glossary() {
    let expected = " 1. IF gap is touching THEN push is strong (about 2,000 N)
 2. IF gap is quite far THEN push is none (about 0 N)

variable  word       means about  at least half true  trained on
gap       touching   0 m          -0.118 to 0.118 m   -0.1 to 0.6 m
          quite far  0.5 m        0.382 to 0.618 m
push      none       0 N
          strong     2,000 N
";
    assert_eq!(
        Engine::from(push_law()).export("TEXT".parse().unwrap()),
        expected
    );
}

#[test]
fn names_stay_text_in_the_viewer() {
    let base = push_law()
        .edited(|inputs, _, _| inputs[0].name = "<script>&".into())
        .unwrap();
    let svg = Engine::from(base).viewer(&[0.25]).unwrap();
    assert!(svg.contains("&lt;script&gt;&amp;") && svg.contains(">1,000 N<"));
}

#[test]
fn fis_weights_exceed_one_only_where_needed_and_never_for_matlab() {
    let widths = |width| {
        Engine::from(
            push_law()
                .edited(|inputs, _, _| inputs[0].sets.iter_mut().for_each(|set| set.width = width))
                .unwrap(),
        )
    };
    assert!(widths(0.2).export(Format::Fis).contains("(1.0)"));
    assert!(!widths(0.02).export(Format::Fis).contains("(1.0)"));
    assert!(widths(0.02).export(Format::FisMatlab).contains("(1.0)"));
}

#[test]
fn rule_bases_that_share_an_input_keep_their_own_sets() {
    let other = push_law().edited(|inputs, outputs, _| {
        inputs[0].sets[0].centre = 0.1;
        outputs[0].name = "drag".into();
    });
    let engine = Engine::new("both", [push_law(), other.unwrap()]).unwrap();
    let read = Engine::from_fll(&engine.export(Format::Fll)).unwrap();
    let outputs = read.recall(array![[0.25], [0.3]].view()).unwrap();
    approx::assert_abs_diff_eq!(
        outputs.diag().flatten().to_vec(),
        vec![1000.0, 1000.0],
        epsilon = 1e-9
    );
    assert!(
        read.rule_base("lift", &["gap"])
            .unwrap_err()
            .to_string()
            .contains("push, drag")
    );
    assert!(
        read.rule_base("drag", &[])
            .unwrap_err()
            .to_string()
            .contains("test `gap`")
    );
}
