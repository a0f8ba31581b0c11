"""Grading of submitted work: `knn marks` and `knn grade --from`.

archives        traversal of directories and zip files
notebooks       conversion of notebooks and IPython syntax to Python
sources         the tasks that a file defines, and the modules that it imports
distributed     recognition of the project's own files, in any release
submission      one student's files, classified
platforms       each platform's file naming rules
downloads       the downloads in a class's directory
roster          the students of a class, with their uploads
attempts        the candidate files for one exercise
sandbox         the directory in which an attempt is graded
grading         the results of each attempt, and the best for each exercise
reports         notes for the instructor, and feedback for the student
feedback_files  a feedback file for each student
"""
