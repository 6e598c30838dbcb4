heapduel_test(candidates SOURCES test_candidates.c LINK test_cli hd_advise)
heapduel_test(plans SOURCES test_plans.c LINK test_cli hd_advise)
heapduel_test(advice_figures SOURCES test_figures.c LINK hd_advise)
