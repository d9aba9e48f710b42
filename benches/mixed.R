# A mixed model as it is fitted in R: `Rscript mixed.R FILE FORMULA`. It prints each term's F as JSON.
suppressPackageStartupMessages(library(lmerTest))
arguments <- commandArgs(trailingOnly = TRUE)
trials <- read.csv(arguments[1])
# Without their units.
names(trials) <- sub("[.].*", "", names(trials))
model <- lmer(as.formula(arguments[2]), trials)
invisible(summary(model))
cat(sprintf("[%s]\n", paste(anova(model)[["F value"]], collapse = ",")))
