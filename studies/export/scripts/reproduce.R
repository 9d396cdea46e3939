# Computes the study's headline figures from the tables, and compares them with results.json.
#
#     Rscript reproduce.R
#
# Judges and clips are crossed samples, so the variance has a part for the clips' clusters and a
# part for the judges. Each part is a jackknife. The study's design says how they make an interval:
# with Satterthwaite's degrees of freedom, or by Banerjee's method, with a t quantile for each part.
# The strengths from pairs are not fitted here: `lookalike rank` on the table of choices does that.
# In a live test the parts are the draws, and the covariance between draws that share a person.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
here <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
least <- c(judge = 5, clip = 3, cluster = 3)
most_careless <- 0.25
towards_machine <- 0.4

distinct <- function(values) length(unique(values))

analysed <- function(name) {
  path <- file.path(here, "data", sprintf("table-%s_data.csv", name))
  rows <- read.csv(path, colClasses = "character", na.strings = character(), encoding = "UTF-8")
  rows[rows$analysed == "true", ]
}

# Base R has no reader for JSON. This one is enough for results.json.
read_json <- function(path) {
  text <- paste(readLines(path, encoding = "UTF-8"), collapse = " ")
  tokens <- regmatches(text, gregexpr('"(\\\\.|[^"\\\\])*"|[][{}]|[-+.\\w]+', text, perl = TRUE))[[1]]
  at <- 0
  value <- function() {
    token <- tokens[at <<- at + 1]
    if (token == "null") return(NULL)
    if (token %in% c("true", "false")) return(token == "true")
    if (startsWith(token, '"')) return(gsub("\\\\(.)", "\\1", substr(token, 2, nchar(token) - 1)))
    if (!token %in% c("{", "[")) return(as.numeric(token))
    items <- list()
    while (!tokens[at + 1] %in% c("}", "]")) {
      key <- if (token == "{") value() else length(items) + 1
      items[[key]] <- value()
    }
    at <<- at + 1
    items
  }
  value()
}

# Puts a clip with its player, else with its set, else by itself. The last group names the players.
# The others' clips go with the player of their set, unless several sets share the clip's run.
clustered <- function(...) {
  groups <- list(...)
  in_one_set <- function(rows) as.vector(tapply(rows$set, rows$same_run, distinct)[rows$same_run] == 1)
  last <- groups[[length(groups)]]
  named <- last[in_one_set(last) & last$player != "", ]
  lapply(groups, function(rows) {
    alone <- in_one_set(rows)
    of_set <- ifelse(alone, named$player[match(rows$set, named$set)], NA)
    player <- ifelse(rows$player != "", rows$player, of_set)
    otherwise <- ifelse(alone, paste("set", rows$set), paste("run", rows$same_run))
    rows$cluster <- ifelse(is.na(player), otherwise, paste("player", player))
    rows
  })
}

# How far the first mean, less the second, moves when each judge or cluster is left out.
shifts <- function(groups, by) {
  moves <- unlist(lapply(seq_along(groups), function(index) {
    value <- groups[[index]]$value
    without <- sapply(split(value, groups[[index]][[by]]), function(own) {
      (sum(value) - sum(own)) / (length(value) - length(own))
    })
    c(1, -1)[index] * (mean(value) - without)
  }))
  tapply(moves, names(moves), sum)
}

# Kish's effective number of clusters, less one.
degrees <- function(labels) {
  if (length(labels)) max(length(labels)^2 / sum(table(labels)^2) - 1, 1) else 1
}

# The variance that neither judges nor clips explain. Both jackknives would count it.
noise <- function(groups) {
  rows <- do.call(rbind, lapply(groups, function(each) cbind(each, size = nrow(each))))
  df <- nrow(rows) - distinct(rows$judge) - distinct(rows$clip) + 1
  rest <- rows$value
  for (by in rep(c("clip", "judge"), 10)) rest <- rest - ave(rest, rows[[by]])
  if (df > 0) sum((rest / rows$size)^2) * nrow(rows) / df else 0
}

fewest <- function(groups, by) min(sapply(groups, function(rows) distinct(rows[[by]])))

are_enough <- function(groups) all(sapply(names(least), fewest, groups = groups) >= least)

# Of the last group's clusters, of the other clusters, of shared ones, and of the judges.
# Only between `peers`, two agents, are shared clusters a part of their own.
variance_parts <- function(groups, peers = FALSE) {
  if (fewest(groups, "judge") < 2 || fewest(groups, "cluster") < 2) return(NULL)
  squares <- shifts(groups, "cluster")^2
  first <- groups[[1]]$cluster
  last <- groups[[length(groups)]]$cluster
  in_last <- names(squares) %in% last
  shared <- in_last & names(squares) %in% first & peers
  rest <- noise(groups)
  judges <- max(sum(shifts(groups, "judge")^2) - rest, 0)
  judges_df <- min(sapply(groups, function(rows) degrees(rows$judge)))
  list(
    variance = c(sum(squares[in_last & !shared]), sum(squares[!in_last]), sum(squares[shared]), judges),
    df = c(degrees(last), degrees(first), min(degrees(first), degrees(last)), judges_df),
    noise = c(0, 0, 0, if (judges > 0) rest else 0)
  )
}

interval <- function(centre, parts, level, method = reported$interval) {
  df <- parts$df
  total <- sum(parts$variance)
  # Satterthwaite's degrees of freedom are too rough with only two clusters.
  if (method == "satterthwaite" && total > 0 && min(df) >= 1.5) {
    df <- max(total^2 / sum((parts$variance + parts$noise)^2 / df), min(df))
  }
  centre + c(-1, 1) * sqrt(sum(qt((1 + level) / 2, df)^2 * parts$variance))
}

# The level at which the interval just touches 0, subtracted from 1.
p_value <- function(gap, parts) {
  low_end <- function(p) interval(abs(gap), parts, 1 - p)[1]
  if (gap == 0) 1 else if (low_end(1e-12) >= 0) 0 else uniroot(low_end, c(1e-12, 1), tol = 1e-12)$root
}

bounded <- function(ends, lowest, highest) {
  list(low = max(ends[1], lowest), high = min(ends[2], highest))
}

# Whether under a quarter of the judges with several ratings ever changed theirs.
hardly_varies <- function(groups) {
  pooled <- function(column) unlist(lapply(groups, `[[`, column))
  several <- Filter(function(values) length(values) > 1, split(pooled("value"), pooled("judge")))
  length(groups) == 2 && length(several) > 0 && mean(sapply(several, distinct) > 1) < 0.25
}

decide <- function(gap, parts, groups, margin, ...) {
  if (is.null(parts)) return(list(difference = gap, verdict = "inconclusive"))
  wide <- interval(gap, parts, 0.95, ...)
  narrow <- interval(gap, parts, 0.9, ...)
  verdict <- if (!are_enough(groups)) "inconclusive"
    else if (all(abs(narrow) < margin)) (if (hardly_varies(groups)) "inconclusive" else "equivalent")
    else if (wide[2] < 0) "less-human"
    else if (wide[1] > 0) "more-human"
    else "inconclusive"
  list(
    difference = gap, verdict = verdict, difference_low = wide[1], difference_high = wide[2],
    difference_low_90 = narrow[1], difference_high_90 = narrow[2]
  )
}

# A pass stands only if judges did not clearly catch more of the agent's clips than of the humans'.
# A clip is caught if its mean surely lies two fifths of the way from the baseline to the scale's
# low end. The two shares are compared by Fisher's exact test, one-sided, with the mid-p value.
check_lapses <- function(found, groups, baseline, low) {
  df <- sum(sapply(groups, function(rows) nrow(rows) - distinct(rows$clip)))
  squares <- sum(sapply(groups, function(rows) sum((rows$value - ave(rows$value, rows$clip))^2)))
  reach <- if (df > 0) qt(0.95, df) * sqrt(squares / df) else Inf
  caught <- lapply(groups, function(rows) {
    bounds <- sapply(split(rows$value, rows$clip), function(own) mean(own) + reach / sqrt(length(own)))
    bounds < baseline - towards_machine * (baseline - low)
  })
  own <- caught[[1]]
  counts <- list(sum(own), length(own), length(caught[[2]]), sum(unlist(caught)))
  p <- do.call(phyper, c(counts, lower.tail = FALSE)) + do.call(dhyper, counts) / 2
  if (found$verdict == "equivalent" && p < 0.05) found$verdict <- "inconclusive"
  c(found, list(lapses = list(p = p, caught_clips = names(own)[own])))
}

# A pass stands only if the judges spotted the control, and few of them guessed.
check_control <- function(sources, control, careless) {
  if (is.null(control)) return(sources)
  believed <- identical(sources[[control]]$verdict, "less-human") && careless < most_careless
  lapply(sources, function(found) {
    if (!believed && identical(found$verdict, "equivalent")) found$verdict <- "inconclusive"
    found
  })
}

# Between every two sources, with the humans last.
contrasts <- function(ratings) {
  of <- split(ratings, ratings$source)
  if (length(of) < 2) return(list())
  humans <- if (is.null(of[["human"]])) ratings[0, ] else of[["human"]]
  combn(names(of)[order(names(of) == "human")], 2, simplify = FALSE, FUN = function(two) {
    groups <- clustered(of[[two[1]]], of[[two[2]]], humans)[1:2]
    gap <- mean(groups[[1]]$value) - mean(groups[[2]]$value)
    row <- list(a = two[1], b = two[2], difference = gap)
    varies <- any(sapply(groups, function(rows) distinct(rows$value)) > 1)
    if (!(varies && are_enough(groups))) return(row)
    parts <- variance_parts(groups, peers = row$b != "human")
    c(row, bounded(interval(gap, parts, 0.95), -Inf, Inf), p = p_value(gap, parts))
  })
}

# Adds Holm's p, and the source that is surely higher. The primary comparison's own p decides.
corrected <- function(rows, primary = NULL) {
  tested <- which(vapply(rows, function(row) !is.null(row[["p"]]), NA))
  holm <- p.adjust(vapply(rows[tested], `[[`, 0, "p"), "holm")
  rows[tested] <- Map(function(row, p_holm) {
    deciding <- if (setequal(c(row$a, row$b), unlist(primary))) row[["p"]] else p_holm
    c(row, p_holm = p_holm, higher = if (deciding < 0.05) (if (row$difference > 0) row$a else row$b))
  }, rows[tested], holm)
  rows
}

# A source ranks below all that are surely above it, and above all that are surely below it.
with_ranks <- function(sources, rows) {
  decided <- Filter(function(row) !is.null(row$higher), corrected(rows))
  means <- sapply(sources, `[[`, "mean")
  Map(function(found, name) {
    its <- Filter(function(row) name %in% c(row$a, row$b), decided)
    won <- vapply(its, function(row) row$higher == name, NA)
    rank <- 1 + sum(means > found$mean + 1e-9)
    c(found, rank = rank, rank_low = 1 + sum(!won), rank_high = length(means) - sum(won))
  }, sources, names(sources))
}

# Each contrast the way round that the alphabet gives.
by_name <- function(rows) {
  named <- list()
  for (row in rows) {
    if (row$a > row$b) {
      row$difference <- -row$difference
      if (!is.null(row[["low"]])) row[c("low", "high")] <- list(-row[["high"]], -row[["low"]])
    }
    named[[paste(sort(c(row$a, row$b)), collapse = " less ")]] <- row[!names(row) %in% c("a", "b")]
  }
  named
}

from_ratings <- function(ratings, settings) {
  humans <- ratings[ratings$source == "human", ]
  sources <- lapply(split(ratings, ratings$source), function(rows) {
    found <- list(n = nrow(rows), mean = mean(rows$value))
    varies <- distinct(rows$value) > 1
    parts <- if (varies) variance_parts(clustered(rows))
    if (!is.null(parts)) {
      ends <- interval(found$mean, parts, 0.95)
      found <- c(found, bounded(ends, settings$scale[[1]], settings$scale[[2]]))
    }
    if (rows$source[1] == "human" || !settings$has_humans) return(found)
    if (!nrow(humans)) return(c(found, verdict = "inconclusive"))
    groups <- clustered(rows, humans)
    any_vary <- varies || distinct(humans$value) > 1
    parts <- if (any_vary) variance_parts(groups)
    found <- c(found, decide(found$mean - mean(humans$value), parts, groups, settings$margin))
    if (any_vary) check_lapses(found, groups, mean(humans$value), settings$scale[[1]]) else found
  })
  # The share of careless judges comes from a mixture model, which is not fitted again here.
  check_control(sources, settings$control, settings$careless_share)
}

# The difference is the share of pairs in which the agent was chosen, less a half.
# Only a choice between a human and an agent has a score, and "cannot tell" counts as half.
from_choices <- function(settings) {
  choices <- analysed("choices")
  choices <- choices[choices$correct_score != "", ]
  choices$value <- 0.5 - as.numeric(choices$correct_score)
  sources <- lapply(split(choices, choices$source), function(rows) {
    groups <- clustered(rows)
    gap <- mean(rows$value)
    parts <- variance_parts(groups)
    found <- list(n = nrow(rows), correct = 0.5 - gap)
    if (!is.null(parts)) {
      if (distinct(rows$value) == 1) {
        # A clean sweep has no spread, so assume that one more cluster goes the other way.
        clusters <- fewest(groups, "cluster")
        parts$variance[1] <- 1 / clusters^2
        parts$df[1] <- clusters - 1
      }
      found <- c(found, bounded(interval(found$correct, parts, 0.95), 0, 1))
    }
    found <- c(found, decide(gap, parts, groups, settings$pair_margin))
    # A human's clip wins the pairs that the agent's loses.
    check_lapses(found, list(rows, transform(rows, value = -value)), 0, -0.5)
  })
  check_control(sources, settings$control, careless = 0)
}

# Of each group's draws, and of the people. NULL if there are too few to say.
live_parts <- function(groups) {
  if (fewest(groups, "judge") < 5 || fewest(groups, "draw") < 3) return(NULL)
  squares <- shifts(groups, "draw")^2
  roles <- lapply(seq_along(groups), function(index) {
    rows <- groups[[index]]
    both <- data.frame(person = c(rows$judge, rows$partner), draw = rows$draw, value = rows$value)
    both <- both[both$person != "", ]
    others <- pmax(nrow(rows) - ave(both$value, both$person, FUN = length), 1)
    cbind(both, move = c(1, -1)[index] * (both$value - mean(rows$value)) / others)
  })
  moves <- do.call(rbind, roles)
  whole <- sum(tapply(moves$move, moves$person, sum)^2)
  within <- sum(tapply(moves$move, paste(moves$person, moves$draw), sum)^2)
  between <- if (whole > within * (1 + 1e-9)) whole - within else 0
  if (sum(squares) + between < 1e-20) return(NULL)
  list(
    variance = c(sapply(groups, function(rows) sum(squares[unique(rows$draw)])), between),
    df = c(
      sapply(groups, function(rows) degrees(rows$draw)),
      min(sapply(roles, function(both) degrees(both$person)))
    ),
    noise = c(rep(0, length(groups)), if (between > 0) within else 0)
  )
}

from_partners <- function(settings) {
  ratings <- analysed("partnerratings")
  # In a live test, what is rated is a match, and a cluster is a draw.
  ratings[c("value", "clip", "cluster")] <- list(as.numeric(ratings$rating), ratings$match, ratings$draw)
  humans <- ratings[ratings$source == "human", ]
  sources <- lapply(split(ratings, ratings$source), function(rows) {
    found <- list(n = nrow(rows), mean = mean(rows$value))
    parts <- live_parts(list(rows))
    if (!is.null(parts)) {
      ends <- interval(found$mean, parts, 0.95, settings$interval)
      found <- c(found, bounded(ends, settings$scale[[1]], settings$scale[[2]]))
    }
    if (rows$source[1] == "human") return(found)
    if (!nrow(humans)) return(c(found, verdict = "inconclusive"))
    groups <- list(rows, humans)
    gap <- found$mean - mean(humans$value)
    c(found, decide(gap, live_parts(groups), groups, settings$margin, settings$interval))
  })
  check_control(sources, settings$control, settings$careless_share)
}

flat <- function(found) {
  caught <- paste(sort(unlist(found$lapses$caught_clips)), collapse = " ")
  c(found[names(found) != "lapses"], lapses_p = found$lapses$p, caught_clips = caught)
}

same <- function(ours, theirs) {
  if (is.numeric(ours) && is.numeric(theirs)) abs(ours - theirs) < 1e-6 else identical(ours, theirs)
}

reported <- read_json(file.path(here, "results.json"))
reported$contrasts <- by_name(reported$contrasts)
ratings <- analysed("ratings")
ratings$value <- as.numeric(ratings$rating)
compared <- contrasts(ratings)
of_agents <- Filter(function(row) row$b != "human", compared)
computed <- list(
  ratings = with_ranks(from_ratings(ratings, reported), compared),
  contrasts = by_name(corrected(of_agents, reported[["primary"]])),
  choices = from_choices(reported)
)
if (!is.null(reported[["live"]])) {
  computed$partners <- from_partners(reported[["live"]])
  reported$partners <- reported[["live"]]$sources
}
figures <- c("n", "mean", "correct", "low", "high", "difference", "verdict", "lapses_p", "caught_clips")
figures <- c(figures, paste0("difference_", c("low", "high", "low_90", "high_90")))
more <- list(ratings = c("rank", "rank_low", "rank_high"), contrasts = c("p", "p_holm", "higher"))
faults <- character()
for (kind in names(computed)) {
  for (source in union(names(computed[[kind]]), names(reported[[kind]]))) {
    ours <- flat(computed[[kind]][[source]])
    cat(sprintf("\n%s of %s:\n", kind, source))
    print(as.data.frame(ours[names(ours) != "caught_clips"]), digits = 4, row.names = FALSE)
    if (nzchar(ours$caught_clips)) cat("Clips that judges clearly caught:", ours$caught_clips, "\n")
    for (name in c(figures, more[[kind]])) {
      theirs <- flat(reported[[kind]][[source]])[[name]]
      if (!same(ours[[name]], theirs)) {
        both <- paste(toString(ours[[name]]), "here,", toString(theirs), "reported")
        faults <- c(faults, sprintf("%s, %s, %s: %s", kind, source, name, both))
      }
    }
  }
}
if (length(faults)) stop(paste(faults, collapse = "\n"), call. = FALSE)
cat("\nEvery figure agrees with results.json.\n")
