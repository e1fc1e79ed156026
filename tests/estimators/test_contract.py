import subprocess
import sys

from sklearn.utils.estimator_checks import parametrize_with_checks

from lvqstudio import GLVQ, GMLVQ, GRLVQ, LGMLVQ, MBGLVQ, PrototypeSelector


@parametrize_with_checks(
    [
        MBGLVQ(),
        GLVQ(),
        GRLVQ(),
        GMLVQ(),
        LGMLVQ(),
        PrototypeSelector(),
        PrototypeSelector(metric="precomputed", effort=0.05),
        PrototypeSelector(metric=GMLVQ(max_iter=5), loss="medoids", exact=False, effort=0.05),
    ]
)
def test_scikit_learn_accepts(estimator, check):
    check(estimator)


def test_estimators_load_neither_qt_nor_opencv():
    code = (
        "import sys; from lvqstudio import MBGLVQ; MBGLVQ(max_iter=1).fit([[0], [1]], [0, 1]); "
        "sys.exit(bool({'PySide6', 'pyqtgraph', 'cv2'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
