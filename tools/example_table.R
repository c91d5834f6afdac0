# Makes the tutorial's table: edgeR on the counts of Li et al. 2008, as goseq 1.50 carries them.
# Usage: Rscript tools/example_table.R goseq/extdata/Li_sum.txt src/pathdistill/data/androgen.csv.gz
library(edgeR)
paths <- commandArgs(trailingOnly = TRUE)
counts <- read.delim(paths[1], row.names = 1)
treated <- factor(rep(c("control", "androgen"), c(4, 3)), c("control", "androgen"))
design <- model.matrix(~treated)
genes <- DGEList(counts, group = treated)
genes <- estimateDisp(calcNormFactors(genes[filterByExpr(genes), , keep.lib.sizes = FALSE]), design)
table <- topTags(glmQLFTest(glmQLFit(genes, design)), n = Inf)$table
write.csv(signif(table, 4), gzfile(paths[2]), quote = FALSE)
