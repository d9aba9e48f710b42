//! The values of a model and of its parts.

use crate::kinds::prelude::*;

pub(super) const ROWS: Output = output("rows", "", "The rows that were fitted, after any merging");
pub(super) const RESIDUAL_SD: Output =
    output("residual_sd", UNIT_OF_DATA, "The scatter that no term explains, in the scale that was fitted");
pub(super) const R_SQUARED: Output =
    output("r_squared", "", "Nakagawa's share of the variance that the fixed terms explain");
pub(super) const CONDITIONAL_R_SQUARED: Output = output("conditional_r_squared", "", "The same for all terms");
pub(super) const F: Output = output("f", "", "Of each of `terms`: its F");
pub(super) const DF: Output = output("df", "", "Its degrees of freedom");
pub(super) const DENOMINATOR_DF: Output =
    output("denominator_df", "", "Those of the scatter that it is held against, by Satterthwaite's method");
pub(super) const P: Output = output("p", "", "Its p");
pub(super) const ESTIMATE: Output =
    output("estimate", UNIT_OF_DATA, "Of each of `coefficients`: uncentred, in SI, against the reference levels")
        .signed();
pub(super) const SD: Output =
    output("sd", UNIT_OF_DATA, "Of each of `random`: the standard deviation of its intercepts");
pub(super) const SLOPE_SD: Output = output("slope_sd", UNIT_OF_DATA, "That of its slopes");
pub(super) const CORRELATION: Output = output("correlation", "", "Of its slopes with its intercepts").signed();
pub(super) const MEAN_VALUE: Output = output(
    "mean",
    UNIT_OF_DATA,
    "Of each group: the response, with other factors weighted equally and covariates at their means",
)
.signed();
pub(super) const SLOPE: Output =
    output("slope", UNIT_OF_DATA, "Its slope on the first covariate, if that interacts with the groups").signed();
