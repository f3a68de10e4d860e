//! Tests of the public interface.

#[cfg(feature = "dxf")]
mod dxf;
#[cfg(feature = "dxf")]
mod dxf_building;
#[cfg(feature = "dxf")]
mod dxf_visibility;
#[cfg(feature = "dxf")]
mod dxf_walls;
mod measure;
mod mutation;
mod other_programs;
mod output;
mod plan;
mod trajectory;
mod wkt;

/// Asserts that the result is an error whose message has all the phrases, and returns it.
#[track_caller]
fn refused<T: std::fmt::Debug>(
    result: evac_files::Result<T>,
    phrases: &[&str],
) -> evac_files::Error {
    let error = result.expect_err("the input should be refused");
    let message = error.to_string();
    assert!(
        phrases.iter().all(|phrase| message.contains(phrase)),
        "{message:?} lacks one of {phrases:?}"
    );
    error
}
