# Changelog

## Unreleased

### New

- The verdicts `mixture` and `unusable`, `model.blend_limits`, `verify`, and models of one class.
- Models bear small shifts, lower resolution, gain, baselines, noise, CO2, water vapour, other grids and
  rounding. The default method makes fewer errors.
- `train` finds replicates from the spectra in any order, does not learn from clearly faulty spectra,
  and always estimates how often a new class would pass.
- `search`, for reference libraries.
- `identify --report` and `verify --report`. `identify --label` marks mismatches.
- `compare --paper`, `compare -o`, `select -o`, `--split COLUMN`, and PLS-DA's scores, loadings and VIP.
- Long tables, maps, FOSS exports, zip files, tables with no axis, `--layout`, and patterns in `--label`.
- Type annotations for the public interface. An error names options as each interface spells them.
- Model file format 2. A model of format 1 opens, and keeps its labels and probabilities.

### Fixed

- Axis, pixel, raw, dark and reference columns were read as spectra, and numbers in headers were misread.
- One bad file could end a batch, and a file or row could be missing from the answers.
- Vendor files with a zero-filled tail were read as good.
- Resampling from some grids was off by up to half a step.
- Fitting changed the warning filters, and could leave BLAS at one thread.

### What to change when you upgrade

| Change | Step |
|---|---|
| A faulty file or measurement is `unusable`, not `unknown`. A blend is `mixture`. A sample whose replicates disagree is `ambiguous` | Accept a sample with `verdict == "identified"`, not with `verdict != "unknown"` |
| `probability` is empty for `unknown`, `unusable` and `mixture` | Allow an empty or null value |
| Tables of verdicts have new columns, and the terminal no longer shows `runner_up` | Read columns by name, from `-o` or `--json` |
| `identify` lists every file, photographs and notes too. Any `unusable` row gives exit status 1, also when all rows are | Keep other files out of the folder, or use `--exclude` |
| A model of format 1 has no check for blends and no tolerance | Train it again |
| `model.challenge` is an estimate, and no longer `None`, without `challenge=True` | Test `model.challenge.estimated` |
| A command replaces only its own earlier output. Converted tables have a `converted_by` column | Delete an older converted table once, or choose another name |
| Repeated names become `oil 1 (row 5)` | Give rows names of their own, and use `--group` for replicates |
| Rows named `Mean` or `STD` are left out only if they are that statistic | Use `--exclude` for others |
| Kubelka-Munk is a kind of its own, and not absorbance | Train such models again |
| Files on unlike ranges that declare no unit are refused | Give `--unit` |
| `rank-ks` tests on the most different samples, as its paper says | Use `kennard-stone` to train on them |
| A comparison's `against_best` can be `tied` | Use `result.leaders` for all the best methods |
| `SSAEClassifier(form="paper")` is trained differently, and now learns | Train such models again |
| The lowest versions are pandas 2.2.2, FastAPI 0.115.2 and threadpoolctl 3.8 | `pip install` upgrades them |

## 0.1.0

The first release. Model file format 1.
