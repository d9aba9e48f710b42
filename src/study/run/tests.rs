use crate::error::{Error, Result};
use crate::ingest::{Dialect, Provider, Source, Table, TextRow};
use crate::options::{Entry, Raw};
use crate::study::Study;
use std::sync::Arc;

/// One table, under any name.
struct InMemory(&'static str);

impl Provider for InMemory {
    fn expand(&self, pattern: &str) -> Result<Vec<String>> {
        Ok(vec![pattern.into()])
    }

    fn identity(&self, name: &str) -> String {
        name.into()
    }

    fn tables(&self, name: &str, dialect: &Dialect) -> Result<Arc<Vec<Arc<Table>>>> {
        Ok(Arc::new(Source::new(name, self.0.into()).tables(dialect)?.into_iter().map(Arc::new).collect()))
    }

    fn text_rows(&self, _: &str, _: &Dialect) -> Result<Vec<TextRow>> {
        Err(Error::new("there is no table of specimens"))
    }

    fn sha256(&self, _: &str) -> Option<String> {
        None
    }
}

#[test]
fn a_study_runs_on_a_table_that_is_in_no_file() {
    let files = Entry::new("files", Raw::from_text("cubes", &Default::default()));
    let study = Study::of_one_step("power-law", vec![files], Vec::new());
    let results = study.run_with(&InMemory("x,y\n1,2\n2,16\n3,54\n"), &()).unwrap();
    crate::testing::assert_close(results.value("power-law.exponent").unwrap().value, 3.0, 1e-9);
}
