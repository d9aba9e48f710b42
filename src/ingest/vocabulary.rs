//! What instruments and people call things, as data.

use crate::role::*;
use crate::spelling::{is_among, key};
use std::collections::HashMap;
use std::sync::LazyLock;

/// Names by role. Within a role, an earlier row is preferred to a later one. A `?` stands for a Greek symbol that the
/// export has mangled, which only the unit can confirm.
const NAMES: &[(Role, &str)] = &[
    (TIME, "slip time|time to slip|slipping time"),
    (TIME, "time|t|elapsed time|total time|test time|time (sequence)|zeit|prüfzeit|temps|tiempo|tempo|tijd"),
    (TIME, "trial time|temps d'essai|temps de test"),
    (TIME, "recording time"),
    (
        TIME,
        "milliseconds|minutes|run time|running time|time (experiment)|time (sample)|elapsed|timestamp|duration|seconds",
    ),
    (TIME, STEP_CLOCKS),
    (TIME, "scan time"),
    (FRAME, "frame|frames|frame_idx|frame index|frame number|frame no|frame n°|slice n°|slice|coords|bild"),
    (X, "x|x position|position x|pos x|x pos|x coordinate"),
    (X, "position|height|depth|displacement"),
    (X, "distance"),
    (Y, "y|y position|position y|pos y|y pos|y coordinate"),
    (Z, "z|z position|position z|pos z|z pos|z coordinate"),
    (LIKELIHOOD, "likelihood|confidence|score"),
    (
        SHEAR_RATE,
        "shear rate|rate|gp|gamma dot|γ̇|ɣ̇|gdot|gammap|dγ/dt|strain rate|scherrate|schergeschwindigkeit|gradient de \
         cisaillement|taux de cisaillement|vitesse de cisaillement|gradient de vitesse|velocidad de cizalla",
    ),
    (SHEAR_RATE, "γ|ɣ|shear|?"),
    (
        VISCOSITY,
        "viscosity|shear viscosity|apparent \
         viscosity|eta|η|mu|μ|visc|viskosität|viskositaet|viskositat|scherviskosität|viscosité|viscosite|viscosidad",
    ),
    (VISCOSITY, "?"),
    (STRESS, "stress|shear stress|tau|τ|sigma|σ|schubspannung|scherspannung|contrainte de cisaillement|contrainte"),
    (STRESS, "?"),
    (STRAIN, "strain|shear strain|gamma|γ|ɣ|deformation|scherdeformation|déformation|déformation de cisaillement"),
    (RAW_PHASE, "raw phase|raw phase angle|raw delta"),
    (TORQUE, "torque|m|moment|drehmoment|couple"),
    (FREQUENCY, "angular frequency|ang. frequency|omega|ω|w|kreisfrequenz|fréquence angulaire|pulsation"),
    (FREQUENCY, "frequency|freq|f|frequenz|fréquence|oscillation frequency"),
    (
        STORAGE_MODULUS,
        "storage modulus|g'|g prime|g1|storage|elastic modulus|shear modulus (elastic component)|speichermodul|module \
         de stockage|module de conservation|module élastique",
    ),
    (
        LOSS_MODULUS,
        "loss modulus|g''|g double prime|g2|loss|viscous modulus|shear modulus (viscous \
         component)|verlustmodul|module de perte|module visqueux",
    ),
    (STORAGE_MODULUS, TENSILE_STORAGE),
    (LOSS_MODULUS, TENSILE_LOSS),
    (
        COMPLIANCE,
        "compliance|creep compliance|j|j(t)|nachgiebigkeit|kriechnachgiebigkeit|complaisance|complaisance de fluage",
    ),
    (RELAXATION_MODULUS, "relaxation modulus|g(t)|relaxationsmodul|module de relaxation"),
    (DISPLACEMENT, "tip displacement"),
    (
        DISPLACEMENT,
        "displacement|disp|dispe|extension|distance|travel|standard travel|crosshead|position \
         (z)|position|depth|indentation|indentation depth|stretch|stroke|deflection|axial \
         displacement|standardweg|weg|déplacement|deplacement",
    ),
    (
        DISPLACEMENT,
        "compressive extension|compressive displacement|tensile extension|tensile \
         displacement|elongation|deformation|traverse|traversenweg|verformung|dehnung|separation|z|x|d|delta|δ",
    ),
    (
        DISPLACEMENT,
        "allongement|course standard|course|stage position|stage|stage travel|actuator position|crosshead position|z position|position z|z-sense|z sensor|z height",
    ),
    (
        DISPLACEMENT,
        "gap|h|spalt|messspalt|entrefer|tool separation|grip separation|grip to grip separation|écartement entre outils|ecartement entre outils|werkzeugabstand",
    ),
    (
        FORCE,
        "force|load|fz|f|standard force|normal force|axial force|axial load|fn|standardkraft|kraft|normalkraft|force \
         normale|charge|fuerza",
    ),
    (FORCE, "compressive load|compressive force|tensile load|tensile force|force standard|load cell|measured force"),
    (SLIPPED, "slipped|slip|did slip|did it slip|fell|fell off|detached|failed|event|observed"),
    (SLIPPED, "status|outcome"),
    (CENSORED, "censored|right censored|is censored|held|still holding|did not slip|no slip|zensiert|censuré"),
    (GROUP, "group|gruppe|groupe"),
    (GROUP, "condition|treatment"),
    (STEP, "action name"),
    (TRACK, "track|track n°|track no|track id|trajectory|particle"),
];

const TENSILE_STORAGE: &str = "e'|e prime|tensile storage modulus|storage modulus e'";
const TENSILE_LOSS: &str = "e''|e double prime|tensile loss modulus|loss modulus e''";
/// Letters whose case tells their role, where a table has both.
pub(crate) const CASED: [(Role, &str); 3] = [(TIME, "t"), (FORCE, "F"), (FREQUENCY, "f")];
/// Words in a heading for the two halves of a force curve.
pub(super) const HALVES: [&str; 2] =
    ["extend|approach|trace|loading|forward", "retract|retraction|withdraw|retrace|unloading|backward"];

/// Clocks that start with each step.
pub(crate) const STEP_CLOCKS: &str = "step time|interval time|time (action)|t_seg|abschnittszeit";
/// Columns that no kind reads, but that tell what the instrument did.
pub(crate) const TEMPERATURES: &str = "temperature|temp|t|temperatur|température|sample temperature|temperatura";
pub(crate) const SEGMENTS: &str =
    "segment|segment id|segment no|seg|step|step no|step number|interval|interval no|abschnitt";
/// Counts that start again with each interval.
pub(crate) const POINT_NUMBERS: &str = "point no|point number|meas. pts|messpunkt|messpkt|punkt nr|point n°";
pub(crate) const STRAIN_AMPLITUDES: &str =
    "oscillation strain|strain amplitude|complex shear strain|oscillation displacement|deflection angle";
pub(crate) const STRESS_AMPLITUDES: &str =
    "oscillation stress|stress amplitude|complex shear stress|oscillation torque";
pub(crate) const PIEZOS: &str = "piezo";
/// Travels from which a cantilever's bending has been taken off.
pub(crate) const TIPS: &str = "tip displacement|tip position|separation|tip sample separation|indentation";
/// A cantilever's bending and the travel of its holder, where its spring constant is given.
pub(crate) const DEFLECTIONS: &str = "deflection|vertical deflection|vdeflection|cantilever|bending|defl";
pub(crate) const HOLDERS: &str = "piezo|height|measured height|z piezo|piezo position";
/// Columns of text that change within a step.
pub(crate) const REMARKS: &str = "status|state|comment|comments|note|notes|remark|remarks|flag|bemerkung|statut";
/// Displacements that shrink towards the sample, and forces that a rheometer counts positive in compression.
pub(crate) const GAPS: &str = "gap|spalt|messspalt|entrefer";
pub(crate) const NORMAL_FORCES: &str = "normal force|axial force|fn|normalkraft|force normale";

/// Lines above a table that name it, from the outermost level in.
pub(super) const TITLES: [&str; 3] = [
    "test|name|versuch|essai|messung|nom|specimen label|sample name|label",
    "result|résultat|ergebnis|resultat",
    "interval|interval and data points|intervalle et points de données|abschnitt|abschnitt und datenpunkte|abschnitt \
     und messpunkte|intervall und datenpunkte|intervalle",
];

/// Words that begin a row of totals under a table.
const SUMMARIES: &str = "totals|sum|mean|avg|median|sd|std|stdev|std dev|standard deviation|standard error|std error|std \
                         err|sem|variance|subtotal|mean sd|mean sem|min|max|minimum|maximum|mittelwert|summe|gesamt|\
                         standardabweichung|stabw|moyenne|somme|écart type|médiane";
/// What a spreadsheet's subtotals put after a group's name, or after `Grand`.
const SUBTOTALS: &str = "total|average|gesamtergebnis";
/// These begin such a row only under another, since they are labels too.
const FURTHER_SUMMARIES: &str = "n|count|se|cv|range|var|anzahl";

static BY_KEY: LazyLock<HashMap<String, Vec<(Role, usize)>>> = LazyLock::new(|| {
    let mut table: HashMap<String, Vec<(Role, usize)>> = HashMap::new();
    for (rank, (role, names)) in NAMES.iter().enumerate() {
        names.split('|').for_each(|name| table.entry(key(name)).or_default().push((*role, rank)));
    }
    table
});

/// The roles that a column's name suggests, each with its rank: the lower, the better.
pub(crate) fn roles_of(name: &str) -> Vec<(Role, usize)> {
    let lookup = |name: &str| BY_KEY.get(&key(name)).cloned().unwrap_or_default();
    let exact = lookup(name);
    if !exact.is_empty() || name.is_empty() {
        return exact;
    }
    // `Load 3` and `Disp 1` are numbered channels, as good as `Load` and `Disp`.
    let channel = name.trim_end_matches(|last: char| last.is_ascii_digit());
    let mut channels = lookup(channel);
    channels.retain(|(role, _)| [FORCE, DISPLACEMENT].contains(role) && key(channel).len() > 1);
    if !channels.is_empty() {
        return channels;
    }
    // `Stress (step)` is a stress, though not the first choice.
    let qualified = name.split_once('(').filter(|(stem, _)| !key(stem).is_empty()).map(|(stem, _)| lookup(stem));
    qualified.unwrap_or_default().into_iter().map(|(role, rank)| (role, rank + NAMES.len())).collect()
}

/// Whether the column is an angular frequency, which some rheometers give in 1/s.
pub(crate) fn is_angular(name: &str) -> bool {
    let first = NAMES.iter().find(|(role, _)| *role == FREQUENCY);
    first.is_some_and(|(_, names)| is_among(name, names))
}

pub(crate) fn is_tensile(name: &str) -> bool {
    is_among(name, TENSILE_STORAGE) || is_among(name, TENSILE_LOSS)
}

pub(super) fn is_summary(text: &str) -> bool {
    static KEYS: LazyLock<Vec<String>> = LazyLock::new(|| SUMMARIES.split('|').map(key).collect());
    let last = text.trim_end_matches(':').rsplit(' ').next().unwrap_or_default();
    KEYS.contains(&key(text)) || SUBTOTALS.split('|').any(|word| last.eq_ignore_ascii_case(word))
}

pub(super) fn is_further_summary(text: &str) -> bool {
    is_among(text, FURTHER_SUMMARIES)
}

/// What a table of specimens names its rows by.
#[derive(Clone, Copy)]
pub(crate) enum RowKey {
    File,
    Record,
}

pub(crate) fn row_key(heading: &str) -> Option<RowKey> {
    match key(heading).as_str() {
        "file" | "files" | "filename" => Some(RowKey::File),
        "record" | "records" | "recordname" => Some(RowKey::Record),
        _ => None,
    }
}
