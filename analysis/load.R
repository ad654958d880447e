# Loads a result file in R: Rscript load.R OUT.h5

library(ncdf4)

file <- nc_open(commandArgs(trailingOnly = TRUE)[1])

# An array with named dimensions. R has them in reverse order: seed first, algorithm last.
read <- function(name) {
  dims <- file$var[[name]]$dim
  values <- ncvar_get(file, name, collapse_degen = FALSE)
  dimnames(values) <- setNames(lapply(dims, function(d) d$vals), sapply(dims, function(d) d$name))
  values
}

# Only units with status 1 are done. Others may hold NaN, or the values of a diverged run.
error <- abs(read("plain_error"))
error[read("status") != 1] <- NA

means <- apply(error, seq_along(dim(error))[-1], mean, na.rm = TRUE)
write.csv(na.omit(as.data.frame.table(means, responseName = "plain_error")), row.names = FALSE)
