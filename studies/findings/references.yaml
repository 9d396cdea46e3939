# The methods that a report may use, each with what to cite for it. See docs/references.md.
botprize:
  method: A Turing test in which the judges play (the BotPrize)
  cite:
    - Hingston, P. (2009). A Turing test for computer game bots. IEEE Transactions on Computational Intelligence and AI in Games, 1(3), 169–186.
    - Hingston, P. (2010). A new design for a Turing test for bots. Proceedings of the 2010 IEEE Conference on Computational Intelligence and Games, 345–350. doi:10.1109/ITW.2010.5593336
equivalence:
  method: Equivalence test (two one-sided tests)
  cite:
    - Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the power approach for assessing the equivalence of average bioavailability. Journal of Pharmacokinetics and Biopharmaceutics, 15(6), 657–680.
    - "Lakens, D. (2017). Equivalence tests: A practical primer for t tests, correlations, and meta-analyses. Social Psychological and Personality Science, 8(4), 355–362. doi:10.1177/1948550617697177"
clustering:
  method: Intervals clustered in two ways at once
  cite:
    - Cameron, A. C., Gelbach, J. B., & Miller, D. L. (2011). Robust inference with multiway clustering. Journal of Business & Economic Statistics, 29(2), 238–249. doi:10.1198/jbes.2010.07136
dyadic:
  method: Intervals for ratings that share a player
  cite:
    - Aronow, P. M., Samii, C., & Assenova, V. A. (2015). Cluster-robust variance estimation for dyadic data. Political Analysis, 23(4), 564–577. doi:10.1093/pan/mpv018
satterthwaite:
  method: Degrees of freedom of an interval
  cite:
    - Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components. Biometrics Bulletin, 2(6), 110–114. doi:10.2307/3002019
banerjee:
  method: A t quantile for each part of a variance (Banerjee's method)
  cite:
    - Banerjee, S. K. (1960). Approximate confidence interval for linear functions of means of k populations when the population variances are not equal. Sankhya, 22.
mid-p:
  method: The mid-p value, in the rule on clearly caught clips
  cite:
    - Lancaster, H. O. (1961). Significance tests in discrete distributions. Journal of the American Statistical Association, 56(294), 223–234. doi:10.1080/01621459.1961.10482105
holm:
  method: Correction for several comparisons
  cite:
    - Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics, 6, 65–70.
ranks:
  method: Simultaneous intervals on ranks
  cite:
    - Mogstad, M., Romano, J. P., Shaikh, A. M., & Wilhelm, D. (2024). Inference for ranks with applications to mobility across neighbourhoods and academic achievement across countries. The Review of Economic Studies, 91(1), 476–518. doi:10.1093/restud/rdad006
bradley-terry:
  method: Strengths from pairs
  cite:
    - "Bradley, R. A., & Terry, M. E. (1952). Rank analysis of incomplete block designs: I. The method of paired comparisons. Biometrika, 39(3/4), 324–345. doi:10.2307/2334029"
davidson:
  method: Ties in pairs
  cite:
    - Davidson, R. R. (1970). On extending the Bradley-Terry model to accommodate ties in paired comparison experiments. Journal of the American Statistical Association, 65(329), 317–328. doi:10.1080/01621459.1970.10481082
kaplan-meier:
  method: Time to detection
  cite:
    - Kaplan, E. L., & Meier, P. (1958). Nonparametric estimation from incomplete observations. Journal of the American Statistical Association, 53(282), 457–481. doi:10.1080/01621459.1958.10501452
ordinal:
  method: Cumulative link mixed model
  cite:
    - "The model of clmm in Christensen, R. H. B., ordinal: Regression Models for Ordinal Data, an R package."
detection:
  method: d′ and bias
  cite:
    - Stanislaw, H., & Todorov, N. (1999). Calculation of signal detection theory measures. Behavior Research Methods, Instruments, & Computers, 31(1), 137–149. doi:10.3758/BF03207704
krippendorff:
  method: Krippendorff's alpha
  cite:
    - "Krippendorff, K. (1980). Content Analysis: An Introduction to Its Methodology. Sage."
icc:
  method: Intraclass correlation
  cite:
    - "Shrout, P. E., & Fleiss, J. L. (1979). Intraclass correlations: Uses in assessing rater reliability. Psychological Bulletin, 86."
cronbach:
  method: Cronbach's alpha and its interval
  cite:
    - Cronbach, L. J. (1951). Coefficient alpha and the internal structure of tests. Psychometrika, 16, 297–334.
    - Feldt, L. S., Woodruff, D. J., & Salih, F. A. (1987). Statistical inference for coefficient alpha. Applied Psychological Measurement, 11, 93–103.
mann-whitney:
  method: Tests of scores
  cite:
    - Mann, H. B., & Whitney, D. R. (1947). On a test of whether one of two random variables is stochastically larger than the other. The Annals of Mathematical Statistics, 18, 50–60.
skill:
  method: Skill groups
  cite:
    - "Wang, H., & Song, M. (2011). Ckmeans.1d.dp: Optimal k-means clustering in one dimension by dynamic programming. The R Journal, 3(2), 29–33. doi:10.32614/RJ-2011-015"
    - Davies, D. L., & Bouldin, D. W. (1979). A cluster separation measure. IEEE Transactions on Pattern Analysis and Machine Intelligence, PAMI-1(2), 224–227.
entropy:
  method: Entropy of a map
  cite:
    - Shannon, C. E. (1948). A mathematical theory of communication. Bell System Technical Journal, 27, 379–423. doi:10.1002/j.1538-7305.1948.tb01338.x
map-test:
  method: Permutation test of two maps
  cite:
    - Chen, S. X., & Qin, Y. L. (2010). A two-sample test for high-dimensional data with applications to gene-set testing. The Annals of Statistics, 38(2), 808–835.
    - "Phipson, B., & Smyth, G. K. (2010). Permutation p-values should never be zero: Calculating exact p-values when permutations are randomly drawn. Statistical Applications in Genetics and Molecular Biology, 9(1)."
spearman:
  method: Interval of Spearman's correlation
  cite:
    - Bonett, D. G., & Wright, T. A. (2000). Sample size requirements for estimating Pearson, Kendall and Spearman correlations. Psychometrika, 65(1), 23–28. doi:10.1007/BF02294183
auc:
  method: Area under the ROC curve
  cite:
    - Fawcett, T. (2006). An introduction to ROC analysis. Pattern Recognition Letters, 27(8), 861–874.
