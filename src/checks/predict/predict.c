#include "checks/predict/predict.h"

#include "checks/predict/configured.h"
#include "checks/predict/unconfigured.h"

bool predict(const Check *check, const PredictRequest *request, Error *error)
{
    Tree tree;
    if (!tree_open(check->context, request->dir, &request->configure_args, &tree, error))
        return false;
    tree.project->edits = request->edits;
    Prediction prediction = prediction_start(check, &tree);
    if (!selection_create(&tree, prediction.sources, &request->only, &prediction.selection, error))
        return false;
    if (tree.build_dir)
        return predict_configured(&prediction, request->checks_all, error);
    if (request->checks_all)
        report_add(check->report,
                   &(Finding){SEVERITY_NOTE, CAUSE_NOT_INSTALLED,
                              .message = "--all needs a configured tree; only the text was read"});
    predict_unconfigured(&prediction);
    return true;
}
