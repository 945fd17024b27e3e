"""Start a story that has no text and no entries yet."""

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.revisions.writing import CREATE, Edit, revise
from kg.graph.store import Store
from kg.graph.stories import StoryKey, checked_name
from kg.model.errors import ConflictError


def create_story(store: Store, name: str) -> StoryKey:
    def plan(story: StoryKey, _inputs: StoryInputs) -> Edit:
        if story.revision:
            raise ConflictError(f'There is a story called "{story.name}" already. Choose another name.')
        return Edit(CREATE, "Created the story")

    return revise(store, checked_name("story", name), plan, create=True).story
