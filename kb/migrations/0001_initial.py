import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Concept',
            fields=[
                ('id', models.CharField(max_length=200, primary_key=True, serialize=False)),
                ('name', models.TextField(help_text='Its best bare name.')),
                ('sense', models.TextField(default='')),
                ('mentions', models.IntegerField(default=0)),
                ('digest', models.BigIntegerField(help_text='Of its names. Null once iterations have forgotten it.', null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Iteration',
            fields=[
                ('number', models.IntegerField(primary_key=True, serialize=False)),
                ('started', models.DateTimeField()),
                ('finished', models.DateTimeField(default=django.utils.timezone.now)),
                ('believed', models.IntegerField()),
                ('candidates', models.IntegerField()),
                ('promoted', models.IntegerField()),
                ('demoted', models.IntegerField()),
                ('precision', models.FloatField(help_text='Estimated, over all its beliefs.', null=True)),
                ('unmentioned', models.JSONField(default=dict, help_text='By predicate, the seeds that the corpus never mentions.')),
                ('notes', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=16)),
                ('arguments', models.JSONField(default=dict)),
                ('status', models.CharField(choices=[('pending', 'Pending'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='pending', max_length=9)),
                ('attempts', models.IntegerField(default=0)),
                ('holder', models.TextField(default='', help_text='The host and process that hold the lease.')),
                ('lease', models.DateTimeField(help_text='When the lease runs out.', null=True)),
                ('step', models.TextField(default='', help_text='What it is doing now.')),
                ('error', models.TextField(default='')),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Shard',
            fields=[
                ('name', models.CharField(max_length=100, primary_key=True, serialize=False)),
                ('words', models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('path', 'Path'), ('upload', 'Upload'), ('web', 'Web')], default='path', max_length=8)),
                ('location', models.TextField(help_text='An absolute path or a URL.', unique=True)),
                ('name', models.TextField(help_text='What to show.')),
                ('added', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='State',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('iteration', models.IntegerField(default=0, help_text='The published iteration.')),
                ('sequence', models.BigIntegerField(default=0, help_text='The number of the last change.')),
                ('last_input', models.BigIntegerField(default=0, help_text='The last change that was not an iteration.')),
                ('last_learned', models.BigIntegerField(default=0, help_text='The last change that learning has dealt with.')),
                ('paused', models.BooleanField(default=False)),
                ('documents', models.BigIntegerField(default=0)),
                ('words', models.BigIntegerField(default=0)),
                ('loaded_ontology', models.TextField(default='', help_text='What the last file said. Any difference is site work.')),
            ],
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('iteration', 'Iteration'), ('verdicts', 'Verdicts'), ('undo', 'Undo'), ('ontology', 'Ontology'), ('corpus', 'Corpus')], max_length=16)),
                ('sequence', models.BigIntegerField(help_text='Null while an iteration is being written.', null=True, unique=True)),
                ('iteration', models.IntegerField(help_text='The iteration that it published, or during which it was made.')),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Name',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('folded', models.CharField(db_index=True, max_length=200)),
                ('concept', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='names', to='kb.concept')),
            ],
        ),
        migrations.CreateModel(
            name='Predicate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('kind', models.CharField(choices=[('category', 'Category'), ('relation', 'Relation')], max_length=8)),
                ('position', models.IntegerField(default=0)),
                ('options', models.JSONField(default=dict, help_text='The fields of its declaration.')),
                ('removed', models.BooleanField(default=False, help_text='Kept for its history, and in case it returns.')),
                ('best_precision', models.FloatField(help_text='The highest estimate since its last verdict.', null=True)),
                ('seed_count', models.IntegerField(default=0)),
                ('approved_count', models.IntegerField(default=0)),
                ('believed_count', models.IntegerField(default=0)),
                ('candidate_count', models.IntegerField(default=0)),
                ('rejected_count', models.IntegerField(default=0)),
            ],
            options={
                'ordering': ['position'],
                'constraints': [models.UniqueConstraint(condition=models.Q(('removed', False)), fields=('name',), name='one_name')],
            },
        ),
        migrations.CreateModel(
            name='Belief',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('since', models.IntegerField()),
                ('until', models.IntegerField(null=True)),
                ('learned', models.CharField(default='', help_text='Believed, candidate or empty; frozen by a ruling.', max_length=9)),
                ('ruling', models.CharField(default='', help_text='Seed, approved, rejected or empty.', max_length=9)),
                ('probability', models.FloatField(default=0, help_text='What learning made of it.')),
                ('promoted', models.IntegerField(help_text='The iteration since which it has been believed.', null=True)),
                ('explanation', models.TextField(default='', help_text='Its `reasons`, as JSON.')),
                ('digest', models.BigIntegerField(default=0, help_text='Of the reasons whose change is worth a new row.')),
                ('status', models.GeneratedField(db_persist=True, expression=models.Case(models.When(ruling='', then=models.F('learned')), default=models.F('ruling')), output_field=models.CharField(choices=[('seed', 'Seed'), ('approved', 'Approved'), ('believed', 'Believed'), ('candidate', 'Candidate'), ('rejected', 'Rejected')], max_length=9))),
                ('held', models.GeneratedField(db_persist=True, expression=models.Q(('ruling', 'seed'), ('ruling', 'approved'), models.Q(('learned', 'believed'), ('ruling', '')), _connector='OR'), output_field=models.BooleanField())),
                ('confidence', models.GeneratedField(db_persist=True, expression=models.Case(models.When(ruling='', then=models.F('probability')), models.When(ruling='rejected', then=0.0), default=1.0), output_field=models.FloatField())),
                ('object', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.concept')),
                ('subject', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.concept')),
                ('predicate', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.predicate')),
            ],
        ),
        migrations.CreateModel(
            name='Progress',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stage', models.CharField(max_length=12)),
                ('believed', models.IntegerField()),
                ('precision', models.FloatField(null=True)),
                ('errors', models.JSONField(help_text="Each reader's estimated error rate, or null.")),
                ('iteration', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.iteration')),
                ('predicate', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.predicate')),
            ],
        ),
        migrations.CreateModel(
            name='Redirect',
            fields=[
                ('id', models.CharField(max_length=200, primary_key=True, serialize=False)),
                ('concept', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='redirects', to='kb.concept')),
            ],
        ),
        migrations.CreateModel(
            name='Reliance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('belief', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='reliances', to='kb.belief')),
                ('object', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.concept')),
                ('predicate', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.predicate')),
                ('subject', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.concept')),
            ],
        ),
        migrations.CreateModel(
            name='Rule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('confidence', models.FloatField()),
                ('support', models.IntegerField()),
                ('iteration', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.iteration')),
                ('predicate', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.predicate')),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('open', 'Open'), ('settled', 'Settled'), ('finished', 'Reached its number of iterations'), ('cancelled', 'Cancelled'), ('failed', 'Failed')], default='open', max_length=9)),
                ('wanted', models.IntegerField(help_text='A set number of iterations.', null=True)),
                ('without', models.JSONField(default=list)),
                ('error', models.TextField(default='')),
                ('started', models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('status', 'open')), fields=('status',), name='one_open_run')],
            },
        ),
        migrations.AddField(
            model_name='iteration',
            name='run',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='iterations', to='kb.run'),
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('key', models.CharField(max_length=16, primary_key=True, serialize=False)),
                ('title', models.TextField(default='')),
                ('words', models.IntegerField()),
                ('hidden', models.BooleanField(default=False, help_text='Removed, and waiting for its shard to be rewritten.')),
                ('shard', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='documents', to='kb.shard')),
            ],
        ),
        migrations.CreateModel(
            name='File',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('path', models.TextField(help_text='A URL, which for a file on disk starts with file:.')),
                ('name', models.TextField(help_text='Its path within the source, or its URL.')),
                ('size', models.BigIntegerField()),
                ('version', models.CharField(help_text='Differs when the content may differ.', max_length=64)),
                ('outcome', models.CharField(choices=[('pending', 'Pending'), ('read', 'Read'), ('duplicate', 'Duplicate'), ('skipped', 'Skipped'), ('failed', 'Failed: the work on it crashed or took too long')], db_index=True, default='pending', max_length=9)),
                ('reason', models.TextField(default='')),
                ('documents', models.IntegerField(help_text='How many it holds. Null until it has been parsed.', null=True)),
                ('omissions', models.JSONField(default=list, help_text='The name, reason and choices of each skipped part.')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='kb.source')),
            ],
        ),
        migrations.CreateModel(
            name='Occurrence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.IntegerField()),
                ('first', models.BooleanField(help_text='Whether it brought the document into the corpus.')),
                ('own_id', models.TextField(default='')),
                ('date', models.TextField(default='')),
                ('url', models.TextField(default='')),
                ('document', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='occurrences', to='kb.document')),
                ('file', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='occurrences', to='kb.file')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('file', 'position'), name='one_occurrence')],
            },
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('seed', models.BooleanField()),
                ('true', models.BooleanField()),
                ('subject_name', models.TextField()),
                ('object_name', models.TextField(default='')),
                ('subject_shown', models.TextField(default='', help_text='The id of the concept that the trainer saw.')),
                ('object_shown', models.TextField(default='')),
                ('document', models.CharField(default='', help_text="The key of the evidence's document.", max_length=16)),
                ('channel', models.CharField(default='', help_text='Where it was given: feedback, queue, audit...', max_length=16)),
                ('batch', models.ForeignKey(help_text='Says who and when.', on_delete=django.db.models.deletion.PROTECT, related_name='labels', to='kb.change')),
                ('object', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.concept')),
                ('replaced_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='replaced', to='kb.label')),
                ('subject', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.concept')),
                ('withdrawn', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='kb.change')),
                ('predicate', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.predicate')),
            ],
            options={
                'indexes': [models.Index(fields=['subject', 'predicate'], name='label_subject'), models.Index(condition=models.Q(('object__isnull', False)), fields=['object'], name='label_object'), models.Index(fields=['predicate', 'seed'], name='label_predicate')],
            },
        ),
        migrations.CreateModel(
            name='Feature',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reader', models.CharField(max_length=40)),
                ('text', models.TextField()),
                ('weight', models.FloatField()),
                ('precision', models.FloatField(null=True)),
                ('support', models.IntegerField()),
                ('iteration', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.iteration')),
                ('predicate', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.predicate')),
            ],
            options={
                'indexes': [models.Index(fields=['iteration', 'predicate', 'reader', '-weight'], name='feature_weightiest')],
            },
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('before', models.CharField(help_text='Its status until then, or empty.', max_length=9)),
                ('after', models.CharField(help_text='Its status from then, or empty.', max_length=9)),
                ('confidence', models.FloatField()),
                ('change', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='events', to='kb.change')),
                ('object', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.concept')),
                ('subject', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.concept')),
                ('predicate', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='kb.predicate')),
            ],
            options={
                'indexes': [models.Index(fields=['change', 'id'], name='event_change'), models.Index(fields=['subject', 'predicate'], name='event_claim')],
            },
        ),
        migrations.AddIndex(
            model_name='belief',
            index=models.Index(fields=['subject', 'predicate', 'object'], name='belief_claim'),
        ),
        migrations.AddIndex(
            model_name='belief',
            index=models.Index(condition=models.Q(('object__isnull', False)), fields=['object', '-confidence', 'id'], name='belief_object'),
        ),
        migrations.AddIndex(
            model_name='belief',
            index=models.Index(fields=['predicate', 'status', '-confidence', 'id'], name='belief_status'),
        ),
        migrations.AddIndex(
            model_name='belief',
            index=models.Index(condition=models.Q(('held', True)), fields=['predicate', '-confidence', 'id'], name='belief_held'),
        ),
        migrations.AddIndex(
            model_name='belief',
            index=models.Index(condition=models.Q(('promoted__isnull', False)), fields=['-promoted', '-probability'], name='belief_new'),
        ),
        migrations.AddIndex(
            model_name='belief',
            index=models.Index(condition=models.Q(('until__isnull', False)), fields=['until'], name='belief_replaced'),
        ),
        migrations.AddIndex(
            model_name='progress',
            index=models.Index(fields=['iteration'], name='progress_iteration'),
        ),
        migrations.AddIndex(
            model_name='progress',
            index=models.Index(fields=['predicate', 'iteration'], name='progress_predicate'),
        ),
        migrations.AddIndex(
            model_name='reliance',
            index=models.Index(fields=['subject', 'predicate'], name='reliance_claim'),
        ),
        migrations.AddIndex(
            model_name='rule',
            index=models.Index(fields=['iteration', 'predicate', '-confidence'], name='rule_surest'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(('hidden', True)), fields=['shard'], name='document_hidden'),
        ),
        migrations.AddIndex(
            model_name='file',
            index=models.Index(fields=['path'], name='file_path'),
        ),
    ]
