#include "checks/predict/predict.h"

#include "checks/predict/configured.h"
#include "checks/predict/unconfigured.h"

bool predict(const Check *check, const PredictRequest *request, Error *error)
{
    Tree tree;
    if (!tree_open(check->context, request->dir, &request->configure_args, &tree, error))
        return false;
    Prediction prediction = {check->arena, check, .tree = &tree};
    if (!tree.build_dir || request->only.len || request->depth == DEPTH_QUICK)
        prediction_read_text(&prediction);
    if (!selection_create(&tree, prediction.sources, &request->only, &prediction.selection, error))
        return false;
    if (tree.build_dir)
        return predict_configured(&prediction, request, error);
    if (request->depth == DEPTH_ALL)
        report_add(check->report,
                   &(Finding){SEVERITY_NOTE, CAUSE_NOT_INSTALLED,
                              .message = "--all needs a configured tree; only the text was read"});
    predict_unconfigured(&prediction);
    return true;
}
