use learn_core::fill_missing;
use learn_core::seeded_rng;
use learn_core::table::{Dataset, TableError, TableReader, Target};
use ndarray::array;
use rand::RngExt;

const CLEAN: &str = "door,width,flow\nopen,1.25,2.5\nshut,0.5,-1\nopen,2,4\n";

fn read(text: &str) -> Result<Dataset, TableError> {
    TableReader::default().parse(text)?.dataset()
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let clean = read(CLEAN).unwrap();
    assert_eq!(
        clean.inputs,
        array![[1.0, 0.0, 1.25], [0.0, 1.0, 0.5], [1.0, 0.0, 2.0]]
    );
    assert_eq!(clean.target, Target::Numbers(vec![2.5, -1.0, 4.0]));
    let european = CLEAN.replace(',', ";").replace('.', ",");
    for text in [
        format!("\u{feff}{CLEAN}"),
        format!("Doors, 2020\n\n{CLEAN}\n,,\n"),
        format!("Doors,,\n{CLEAN}"),
        format!("sep=;\n{european}"),
        CLEAN.replace('\n', "\r\n\r\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace(',', " \t "),
        CLEAN.replace("open,2", "\"OPEN\",2").replace('-', "−"),
        european,
    ] {
        assert_eq!(read(&text).unwrap(), clean, "{text:?}");
    }
    assert_eq!(
        read(CLEAN.split_once('\n').unwrap().1).unwrap().inputs,
        clean.inputs
    );
}

#[test]
fn utf_16_files_read_like_utf_8() {
    let text = CLEAN.replace("door", "Tür 🚪");
    let saved = format!("\u{feff}{}", text.replace(',', "\t").replace('\n', "\r\n"));
    let file = tempfile::NamedTempFile::new().unwrap();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        std::fs::write(&file, Vec::from_iter(saved.encode_utf16().flat_map(order))).unwrap();
        let table = TableReader::default().read(&file).unwrap();
        assert_eq!(table.dataset().unwrap(), read(&text).unwrap());
    }
}

#[test]
fn thousands_separators_are_read_where_they_can_be_nothing_else() {
    for cells in [
        ["1,040.5", "-2,000,000", "932.5"],
        ["1.040,5", "-2.000.000,0", "932,5"],
        ["1\u{a0}040,5", "−2 000 000", "932,5"],
        ["1'040.5", "-2’000’000", "932.5"],
    ] {
        // So few different cells could pass for categories.
        let rows = cells.map(|cell| format!("{cell};1\n")).concat().repeat(4);
        let data = read(&format!("x;y\n{rows}")).unwrap();
        assert_eq!(
            data.inputs.column(0).to_vec(),
            [1040.5, -2e6, 932.5].repeat(4)
        );
    }
}

#[test]
fn doubtful_files_are_refused_with_the_place_and_the_cause() {
    for (text, message) in [
        (
            "a,b\r\n1,2\r\n\r\n3x,4\r\n5,6\r\n",
            "line 4, column \"a\": \"3x\" is not a plain number",
        ),
        ("a,b\n1,2\ninf,4\n5,6\n", "\"inf\" is not a plain number"),
        ("a,b\n$1,2\n$3,4\n", "\"$1\" is not a plain number"),
        ("a;b\n1,234;2\n3,456;4\n", "thousands separator"),
        ("a;b\n1,04.5;2\n3.5;4\n", "is not a plain number"),
        ("a;b\n1,5;2\n3.5;4\n", "other cells have decimal commas"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3 has 2 cells"),
        ("1,x,3\n1,2,3\n4,5,6\n", "say whether it is a header"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "line 4 is a total"),
        ("a,b\nx,1\na,b\ny,2\nx,3\n", "line 3 is the header again"),
        ("1 2\n3 4\n", "no table found"),
        ("a,b\n1,x\n2,x\n", "too few classes"),
        ("a,b\n", "too few rows"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text:?} gave {error}");
    }
}

#[test]
fn missing_inputs_are_filled_and_missing_targets_skipped() {
    let data = read("x,kind,y\n1,a,1\nNA,?,2\n3,b,3\n9,a,\n").unwrap();
    assert_eq!(data.skipped_rows, 1);
    let filled = fill_missing(data.inputs.view(), data.inputs.view()).unwrap();
    assert_eq!(
        filled,
        array![[1.0, 1.0, 0.0], [2.0, 0.0, 0.0], [3.0, 0.0, 1.0]]
    );
}

#[test]
fn row_numbers_and_names_are_left_out() {
    let rows: String = (0..30)
        .map(|row| format!("{row},p{row},{},{}\n", row % 7, row % 3))
        .collect();
    let data = read(&format!(",name,x,y\n{rows}")).unwrap();
    assert_eq!(data.input_names, ["x"]);
    assert_eq!(data.skipped_columns, ["1", "name"]);
}

#[test]
fn numbers_can_be_read_as_classes() {
    let table = TableReader::default()
        .text_column("Y")
        .parse("x,y\n1,7\n2,3\n")
        .unwrap();
    let Target::Classes(labels) = table.dataset().unwrap().target else {
        panic!("not classes")
    };
    assert_eq!(labels.classes(), [1, 0]);
}

#[test]
fn mutated_files_give_a_consistent_table_or_an_error() {
    let alphabet: Vec<char> = ",;\t|\"\r\n .-−e09a#?\u{feff}\0".chars().collect();
    let (mut rng, mut accepted) = (seeded_rng(1), 0);
    for _ in 0..3000 {
        let mut text: Vec<char> = CLEAN.chars().collect();
        for _ in 0..rng.random_range(1..6) {
            let (at, letter) = (
                rng.random_range(0..text.len()),
                alphabet[rng.random_range(0..alphabet.len())],
            );
            text.splice(
                at..at + rng.random_range(0..2),
                rng.random_bool(0.7).then_some(letter),
            );
        }
        if let Ok(data) = read(&String::from_iter(text)) {
            assert_eq!(data.inputs.ncols(), data.input_names.len());
            assert!(data.inputs.iter().all(|value| !value.is_infinite()));
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}
